// The tray's two pockets. Dice slide in from the front. Print it in black, so that an empty pocket is dark.
die = 25;
pip_spacing = 6.6;          // from the middle pip to a row of corner pips: measure your dice
play = 0.6;
sensor = [3.3, 4.0];        // a QRE1114GR's body, with room to spare
floor_height = 2.7;         // its face sits 1 mm below the die
wall = 3;

side = die + play;
// In the firmware's order: the centre, two neighbouring corners, two neighbouring edge middles.
sensors = [[0, 0], [-1, 1], [1, 1], [0, 1], [1, 0]];
lead_in = 18;

difference() {
    translate([0, -lead_in]) cube([2 * side + 3 * wall, side + wall + lead_in, floor_height + 10]);
    for (pocket = [0, 1]) translate([wall + side / 2 + pocket * (side + wall), side / 2]) {
        translate([0, 0, floor_height]) linear_extrude(20) {
            square(side, center = true);
            translate([0, -side / 2]) polygon([[-side / 2, 1], [side / 2, 1], [side / 2 + 1, -lead_in - 1], [-side / 2 - 1, -lead_in - 1]]);
        }
        for (at = sensors) translate(at * pip_spacing) cube([sensor.x, sensor.y, 20], center = true);
    }
    translate([-1, -lead_in, 0.4]) rotate([atan((floor_height - 0.4) / (lead_in - 4)), 0, 0]) cube([2 * side + 4 * wall, lead_in, 20]);  // ramp
}
