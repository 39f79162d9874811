"""Every way in which a part can fail."""

from enum import StrEnum

from shutbox.core.language import N_


class Trouble(StrEnum):
    """Each value is the fault's title in English, which begins with the name of the part.

    A pair of braces stands for the number of a row or a tile.
    """

    DISK_SLOW = N_("Disk is slow")
    BACKUP_FAILED = N_("Backup has failed")
    BAD_BACKUP = N_("Records had a bad backup")
    RECORDS_TOO_NEW = N_("Records are too new")
    NOT_SAVING = N_("Records are not saving")
    LOSING_MATCHES = N_("Records are losing matches")
    LOST_MATCHES = N_("Records lost some matches")
    RECORDS_DELETED = N_("Records were deleted")
    RECORDS_DAMAGED = N_("Records were damaged")
    CAMERA_LOST = N_("Camera is lost")
    ROLL_CHATTERS = N_("Roll button chatters")
    NEXT_CHATTERS = N_("Next button chatters")
    BACK_CHATTERS = N_("Back button chatters")
    TILE_CHATTERS = N_("Tile {} chatters")
    ROW_TILE_CHATTERS = N_("Row {} tile {} chatters")
    TILE_STUCK = N_("Tile {} stuck? Hold BACK")
    ROW_TILE_STUCK = N_("Row {} tile {} stuck?")
    TILE_BY_BUTTON = N_("Tile {} flips with NEXT")
    ROW_TILE_BY_BUTTON = N_("Row {} tile {} by NEXT")
    LOOM_UNPLUGGED = N_("Loom is unplugged")
    ROW_UNPLUGGED = N_("Row {} is unplugged")
    ROW_SHORTED = N_("Row {} has a short")
    ROW_HUNG = N_("Row {} is not answering")
    PICTURES_NOT_KEPT = N_("Pictures are not kept")
    BAD_SETTINGS = N_("Settings have a mistake")
    DISPLAY_SILENT = N_("Display is not answering")
    PORT_UNUSABLE = N_("Web port is unusable")
    TRAY_FORBIDDEN = N_("Tray is off limits")
    TRAY_UNPLUGGED = N_("Tray is unplugged")
    TRAY_REPEATS = N_("Tray repeats itself")
    TRAY_GARBLED = N_("Tray is not understood")
    TRAY_TOO_NEW = N_("Tray is too new")
    TRAY_SILENT = N_("Tray is silent")
    LOCK_RESET = N_("Lock was reset")
    MATCH_NOT_SAVED = N_("Records lack this match")
    NAME_NOT_ERASED = N_("Records keep a name")
    CANNOT_START = N_("Box cannot start")
