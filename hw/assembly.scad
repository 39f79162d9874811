// Everything that goes in the console, for the guide's pictures and the test of fit. boards.md has the sources.
include <console.scad>
part = "none";
step = 3;               // of the guide: 1 has the Pi, 2 the bonnet, 3 the lid. 0 is whatever collides

board = 1.6;
pi_size = is_zero ? [65, 30] : [85, 56];
spacer = 11;

// The width and height of a plug's body, and how high its middle is above the board, and its socket's width.
MICRO_USB = [11, 8.5, 1.3, 8];
USB_C = [12.4, 6.5, 1.6, 9];
HDMI = [21, 11.5, 3.3, 15];
MINI_HDMI = [18, 10, 1.7, 11.2];
MICRO_HDMI = [12, 8, 1.6, 7];
TWO_USB = [16, 16.5, 8.3];
ETHERNET = [16, 13.5, 6.8];

rear_sockets = is_zero ? [[12.4, MINI_HDMI], [41.4, MICRO_USB], [54, MICRO_USB]]
    : pi == "3" ? [[10.6, MICRO_USB], [32, HDMI]]
    : pi == "4" ? [[11.2, USB_C], [26, MICRO_HDMI], [39.5, MICRO_HDMI]]
    : [[11.2, USB_C], [25.8, MICRO_HDMI], [39.2, MICRO_HDMI]];
side_sockets = is_zero ? []
    : pi == "4" ? [[9, TWO_USB], [27, TWO_USB], [45.75, ETHERNET]]
    : [[10.25, ETHERNET], [29, TWO_USB], [47, TWO_USB]];

module slab(size, height) translate([-size.x / 2, -size.y / 2, 0]) cube([size.x, size.y, height]);

// Each part starts 0.05 mm from what it rests on, since touching is no collision.
module pi_board() at_pi() translate([0, 0, 0.05]) {
    color("seagreen") linear_extrude(board) difference() {
        translate([3, 3]) offset(3) square(pi_size - [6, 6]);
        at_each(pi_holes) circle(d = 2.75);
    }
    color("dimgray") translate([7.1, pi_size.y - 6, board]) cube([50.8, 5, 2.5]);        // the header's base
    color("dimgray") translate([-3, (is_zero ? 16.85 : 28) - 6, is_zero ? board : -1.5]) cube([15, 12, 1.5]);  // the card
    color("silver") {
        for (at = rear_sockets) translate([at[0], 2.5, board]) slab([at[1][3], 7], 2 * at[1].z);
        for (at = side_sockets) translate([76.5, at[0], board]) slab([21, at[1].x], at[1].y);
        if (pi == "3" || pi == "4") translate([54, 7, board]) slab([7, 14], 6);          // audio, whose barrel is in plugs()
    }
}

module plugs() at_pi() color("slategray") {
    for (at = rear_sockets) translate([at[0], -16.1, board + at[1].z - at[1].y / 2]) slab([at[1].x, 30], at[1].y);
    for (at = side_sockets) translate([102.1, at[0], board + at[1].z - at[1].y / 2]) slab([30, at[1].x], at[1].y);
    if (pi == "3" || pi == "4") translate([54, -0.1, board + 3]) rotate([90, 0, 0]) cylinder(d = 6, h = 2.5);
}

module at_bonnet() at_pi() translate([0, pi_size.y - 30, board + spacer]) children();

module bonnet() at_bonnet() {
    color("rebeccapurple") cube([65, 30, board]);
    color("dimgray") translate([7.1, 24, -8.4]) cube([50.8, 5, 8.4]);
    color("goldenrod") for (x = [3.5, 61.5], y = [3.5, 26.5]) translate([x, y, 0.1 - spacer]) cylinder(d = 5, h = spacer);
    color("ivory") for (at = [[21.6, 17.3, 7.4], [30.2, 17.3, 7.4], [38.8, 17.3, 7.4], [13.6, 5, 6], [24.5, 5, 12], [37.5, 5, 11]])
        translate([at.x, at.y, board]) slab([at.z, 5], 6);
    color("black") translate([53, 7.5, board]) slab([8.5, 8.5], 4);
}

// Its plugs, and room for their wires to bend.
module bonnet_leads() at_bonnet() translate([0, 0, board]) cube([65, 30, 18]);

module panel_module() at_lid() translate(panel_at) mirror([0, 0, 1]) translate([0, 0, 0.05]) {
    size = panel == "2.42" ? [61.5, 39.5] : [35.56, 33.02];
    color("midnightblue") slab(size, 4);
    color("ivory") translate([0, 0, 1]) slab([size.x + 24, 13], 7.5);  // a socket and its plug, at either side
}

// 29.4 mm long, and then their leads' connectors.
module buttons() at_lid() at_each(buttons_at) color("firebrick") {
    translate([0, 0, wall + 0.05]) cylinder(d = 18, h = 5);
    translate([0, 0, -22]) cylinder(d = 16, h = 25);
    translate([0, 0, -4.05]) cylinder(d = 21, h = 4);
    translate([0, 0, -38]) cylinder(d = 11, h = 17);
}

module collisions() for (one = [0 : $children - 2], other = [one + 1 : $children - 1]) intersection() {
    children(one);
    children(other);
}

if (step == 0) collisions() {
    union() { base(); lid_in_place(); }
    pi_board();
    plugs();
    union() { bonnet(); bonnet_leads(); }
    panel_module();
    buttons();
}
if (step >= 1) { color("burlywood") render() base(); pi_board(); }
if (step >= 2) bonnet();
if (step >= 3) { color("tan") render() lid_in_place(); panel_module(); buttons(); plugs(); }
