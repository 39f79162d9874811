// The console: a base for the Pi, and a lid for the panel and three buttons. Measure your panel: boards differ.
part = "both";              // "base", "lid" or "both"
pi_holes = [58, 49];        // Pi 3, 4 or 5; [58, 23] for a Zero 2 W
window = [57, 29.5];        // a 2.42-inch panel lights 55 x 27.5; [24, 13] suits a 0.96-inch one
panel_holes = [67, 39];
button = 16.2;
inside = [118, 92, 46];
wall = 2.4;
cable = 6;

$fn = 40;
posts = [for (x = [4, inside.x - 4], y = [4, inside.y - 4]) [x, y]];

module outline(height) linear_extrude(height) offset(wall) square([inside.x, inside.y]);
module corners(spread) for (x = [0, spread.x], y = [0, spread.y]) translate([x, y]) children();
module post(height, across, hole) difference() {
    cylinder(d = across, h = height);
    translate([0, 0, 0.01]) cylinder(d = hole, h = height);
}

// A cable tie passes through this post and round the cable, so that a tug never reaches a plug.
module strain_relief() difference() {
    translate([-4, -8, 0]) cube([8, 8, inside.z - 10]);
    translate([-5, -6, inside.z - 15]) cube([10, 4, 2]);
}

module base() {
    exits = [28, 59, 90];   // power, tile loom, tray or camera
    difference() {
        translate([0, 0, -wall]) outline(inside.z + wall);
        cube(inside + [0, 0, 1]);
        for (x = exits) translate([x - cable / 2, inside.y - 1, inside.z - 10]) cube([cable, wall + 2, 11]);
        for (x = [20 : 8 : 100]) translate([x, -wall - 1, 8]) cube([2, wall + 2, 18]);  // vents
    }
    for (at = posts) translate(at) post(inside.z, 8.2, 2.5);
    translate([13, 8.5]) corners(pi_holes) post(4, 6, 2.2);
    for (x = exits) translate([x, inside.y + 0.01]) strain_relief();
}

module lid() difference() {
    outline(wall);
    translate([inside.x / 2, 62, -1]) linear_extrude(wall + 2) {
        square(window, center = true);
        translate(-panel_holes / 2) corners(panel_holes) circle(d = 2.7);
    }
    for (at = posts) translate([at.x, at.y, -1]) cylinder(d = 3.2, h = wall + 2);
    // In this order: the panel's keypad puts a choice over each.
    for (n = [0 : 2]) translate([inside.x / 2 + (n - 1) * 30, 23]) {
        translate([0, 0, -1]) cylinder(d = button, h = wall + 2);
        translate([0, -17, wall - 0.8]) linear_extrude(1) text(["BACK", "NEXT", "ROLL"][n], 5, halign = "center");
    }
    translate([inside.x - 11, 62, -1]) cylinder(d = 3, h = wall + 2);  // for the buzzer
}

if (part != "lid") base();
if (part != "base") translate([part == "both" ? inside.x + 15 : 0, 0, -wall]) lid();
