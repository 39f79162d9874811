from shutbox.core.language import speaking
from shutbox.core.troubles import Trouble
from shutbox.integrations.plugins import PluginListener


def test_the_log_names_the_part_that_has_failed_in_english(caplog):
    reported = []
    plugin = PluginListener("missing", reported.append)
    with speaking("de"):
        plugin.step(0)
    plugin.close()
    assert (reported[0].trouble, caplog.messages[0][:26]) == (
        Trouble.PLUGIN_FAILED,
        "Plugin missing has failed:",
    )
