// The sensor rail: a TO-92 hall sensor under each tile, marked face up, with a channel beneath for the wires.
tiles = 9;
pitch = 22;          // from the middle of one tile to the middle of the next
width = 16;
height = 6;
sensor = [4.5, 3.6, 1.8];  // a DRV5023 in TO-92 lying flat, with room to spare
screw = 3.2;

assert(pitch >= 16, "Below 16 mm a magnet can hold its neighbour's sensor on. Use switches.");
length = tiles * pitch + 20;
$fn = 32;

difference() {
    cube([length, width, height]);
    translate([8, 2, -1]) cube([length - 16, width - 4, 3.5]);                 // wire channel
    translate([-1, 2, -1]) cube([10, 3, 3.5]);                                 // the loom's way out
    for (tile = [1 : tiles]) translate([10 + (tile - 0.5) * pitch, 5, 0]) {
        translate([-sensor.x / 2, -sensor.y / 2, height - sensor.z]) cube(sensor + [0, 6, 1]);
        translate([-sensor.x / 2, 5.5, -1]) cube([sensor.x, 2.3, height + 2]);  // its legs go down here
        translate([5.5, 3, height - 0.6]) linear_extrude(1) text(str(tile), 4, halign = "center");
    }
    for (x = [4, length - 4]) translate([x, width - 6, -1]) cylinder(d = screw, h = height + 2);
}
