"""Everything on the two boards. hw/boards.md says what each was checked against."""

from hw.generator.circuit import GROUND, SUPPLY, Component, in_order

# SDA and SCL each lie beside a ground. A reversed cable only swaps them, and swaps the supply with INT.
STRIP_CABLE = in_order("SDA", GROUND, SUPPLY, "INT", GROUND, "SCL")
# By their places on the Pi's header.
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


def resistor(value: str, code: str) -> Component:
    return Component(value, "Device:R", "Resistor_SMD:R_0603_1608Metric", "Yageo", f"RC0603FR-07{code}L")


def capacitor(value: str, part_number: str) -> Component:
    return Component(value, "Device:C", "Capacitor_SMD:C_0603_1608Metric", "Samsung", part_number)


def jst(series: str, part_number: str, shape: str) -> Component:
    symbol, footprint = f"Conn_0{shape[:4]}", f"JST_{series}_{part_number}_{shape}"
    return Component(
        f"JST {series}", f"Connector_Generic:{symbol}", f"Connector_JST:{footprint}", "JST", part_number
    )


R_220, R_330, R_1K = resistor("220R", "220R"), resistor("330R", "330R"), resistor("1k", "1K")
R_4K7, R_10K = resistor("4.7k", "4K7"), resistor("10k", "10K")
C_100N, C_10U = capacitor("100nF", "CL10B104KB8NNNC"), capacitor("10uF", "CL10A106KP8NNNC")

STRIP_SOCKET = jst("GH", "SM06B-GHS-TB", "1x06-1MP_P1.25mm_Horizontal")
UPRIGHT_STRIP_SOCKET = jst("GH", "BM06B-GHS-TBT", "1x06-1MP_P1.25mm_Vertical")
PANEL_SOCKET = jst("GH", "BM07B-GHS-TBT", "1x07-1MP_P1.25mm_Vertical")
QWIIC_SOCKET = jst("SH", "BM04B-SRSS-TB", "1x04-1MP_P1.00mm_Vertical")
SWITCH_SOCKET = jst("XH", "B2B-XH-A", "1x02_P2.50mm_Vertical")
BUZZER_SOCKET = jst("PH", "B2B-PH-K", "1x02_P2.00mm_Vertical")

# KiCad has no symbol for the DRV5023. The DRV5033's has the same pins.
HALL_SENSOR = Component(
    "DRV5023AJ", "Sensor_Magnetic:DRV5033AJxDBZ", "Package_TO_SOT_SMD:SOT-23", "TI", "DRV5023AJQDBZR"
)
EXPANDER = Component(
    "TCA9555", "Interface_Expansion:TCA9555PWR", "Package_SO:TSSOP-24_4.4x7.8mm_P0.65mm", "TI", "TCA9555PWR"
)
ADDRESS_SWITCH = Component(
    "ROW",
    "Switch:SW_DIP_x02",
    "Button_Switch_SMD:SW_DIP_SPSTx02_Slide_Copal_CHS-02A_W5.08mm_P1.27mm_JPin",
    "Nidec",
    "CHS-02TA",
)
PI_HEADER = Component(
    "Raspberry Pi",
    "Connector:Raspberry_Pi_2_3",
    "Connector_PinSocket_2.54mm:PinSocket_2x20_P2.54mm_Vertical",
    "Sullins",
    "PPPC202LFBN-RC",
)
FUSE = Component("350mA", "Device:Polyfuse", "Fuse:Fuse_1206_3216Metric", "Littelfuse", "1206L035/16YR")
TRANSISTOR = Component(
    "BC817", "Transistor_BJT:BC817", "Package_TO_SOT_SMD:SOT-23", "Nexperia", "BC817-40,215"
)
PIEZO = Component(
    "Piezo", "Device:Buzzer", "Buzzer_Beeper:Buzzer_TDK_PS1240P02BT_D12.2mm_H6.5mm", "TDK", "PS1240P02BT"
)
HOLE = Component("M2.5", "Mechanical:MountingHole", "MountingHole:MountingHole_2.7mm_M2.5")
