"""Lists every component on the two boards. hw/boards.md says what each was checked against."""

from hw.generator.circuit import GROUND, SUPPLY, Component, in_order

# SDA and SCL each lie beside a ground. A reversed cable only swaps them, and swaps the supply with INT.
STRIP_CABLE = in_order("SDA", GROUND, SUPPLY, "INT", GROUND, "SCL")
# This maps each place on the Pi's header to its net.
HEADER = {
    1: SUPPLY,
    3: "SDA",
    5: "SCL",
    7: "INT",
    16: "ROLL",
    18: "NEXT",
    22: "BACK",
    26: "RESET",
    37: "BUZZER",
}
HEADER |= dict.fromkeys((6, 9, 14, 20, 25, 30, 34, 39), GROUND)


def resistor(value: str, code: str, lcsc: str) -> Component:
    footprint = "Resistor_SMD:R_0603_1608Metric"
    return Component(value, "Device:R", footprint, "Uniroyal", f"0603WAF{code}T5E", lcsc)


def capacitor(value: str, maker: str, part_number: str, lcsc: str) -> Component:
    return Component(value, "Device:C", "Capacitor_SMD:C_0603_1608Metric", maker, part_number, lcsc)


def jst(
    series: str, part_number: str, shape: str, lcsc: str, turn: int = 0, to_its_middle: float = 0
) -> Component:
    symbol, footprint = (
        f"Connector_Generic:Conn_0{shape[:4]}",
        f"Connector_JST:JST_{series}_{part_number}_{shape}",
    )
    return Component(f"JST {series}", symbol, footprint, "JST", part_number, lcsc, turn, to_its_middle)


# These are Basic parts at JLCPCB, which add no fee.
R_22, R_330 = resistor("22R", "220J", "C23345"), resistor("330R", "3300", "C23138")
R_1K, R_4K7 = resistor("1k", "1001", "C21190"), resistor("4.7k", "4701", "C23162")
R_10K = resistor("10k", "1002", "C25804")
C_100N = capacitor("100nF", "Yageo", "CC0603KRX7R9BB104", "C14663")
C_10U = capacitor("10uF", "Samsung", "CL10A106KP8NNNC", "C19702")
DIODE = Component("1N4148W", "Device:D", "Diode_SMD:D_SOD-123", "Semtech", "1N4148W", "C81598")
TRANSISTOR = Component(
    "AO3400A", "Transistor_FET:AO3400A", "Package_TO_SOT_SMD:SOT-23", "AOS", "AO3400A", "C20917", turn=180
)

STRIP_SOCKET = jst("GH", "SM06B-GHS-TB", "1x06-1MP_P1.25mm_Horizontal", "C133065", turn=180)
UPRIGHT_STRIP_SOCKET = jst("GH", "BM06B-GHS-TBT", "1x06-1MP_P1.25mm_Vertical", "C189892")
PANEL_SOCKET = jst("GH", "BM07B-GHS-TBT", "1x07-1MP_P1.25mm_Vertical", "C5305068")
QWIIC_SOCKET = jst("SH", "BM04B-SRSS-TB", "1x04-1MP_P1.00mm_Vertical", "C160390")
SWITCH_SOCKET = jst("XH", "B2B-XH-A", "1x02_P2.50mm_Vertical", "C158012", to_its_middle=1.25)

# KiCad has no symbol for the DRV5023. The DRV5033's has the same pins.
HALL_SENSOR = Component(
    "DRV5023AJQDBZR",
    "Sensor_Magnetic:DRV5033AJxDBZ",
    "Package_TO_SOT_SMD:SOT-23",
    "TI",
    "DRV5023AJQDBZR",
    turn=180,
)
EXPANDER = Component(
    "TCA9555",
    "Interface_Expansion:TCA9555PWR",
    "Package_SO:TSSOP-24_4.4x7.8mm_P0.65mm",
    "TI",
    "TCA9555PWR",
    "C465732",
    turn=270,
)
ADDRESS_SWITCH = Component(
    "ROW",
    "Switch:SW_DIP_x02",
    "Button_Switch_SMD:SW_DIP_SPSTx02_Slide_KingTek_DSHP02TS_W7.62mm_P1.27mm",
    "KingTek",
    "DSHP02TSGET",
    "C40735",
)
PI_HEADER = Component(
    "Raspberry Pi",
    "Connector_Generic:Conn_02x20_Odd_Even",
    "Connector_PinSocket_2.54mm:PinSocket_2x20_P2.54mm_Vertical",
    "Sullins",
    "PPPC202LFBN-RC",
)
FUSE = Component(
    "350mA", "Device:Polyfuse", "Fuse:Fuse_1206_3216Metric", "Littelfuse", "1206L035/16YR", "C126817"
)
BUZZER = Component(
    "Buzzer",
    "Device:Buzzer",
    "Buzzer_Beeper:MagneticBuzzer_CUI_CMT-8504-100-SMT",
    "Same Sky",
    "CMT-8504-100-SMT-TR",
    "C22359707",
)
HOLE = Component("M2.5", "Mechanical:MountingHole", "MountingHole:MountingHole_2.7mm_M2.5")
