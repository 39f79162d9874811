// The camera's mast: a foot that stays on the box, and a head with a ring of light. A dowel joins them and lifts out.
dowel = 12.3;               // square, so that the head always comes back over the same spot
reach = 110;                // from the mast to the middle of the tray
camera_holes = [21, 12.5];  // Camera Module 2 and 3; the lens is in line with one pair
ring = 66;                  // the outside of the LED ring
wall = 3;

$fn = 48;

module socket(depth) difference() {
    translate([-dowel / 2 - wall, -dowel / 2 - wall]) cube([dowel + 2 * wall, dowel + 2 * wall, depth]);
    translate([-dowel / 2, -dowel / 2, wall]) cube([dowel, dowel, depth]);
}

module foot() {
    socket(40);
    difference() {
        translate([dowel / 2, -22]) cube([wall, 44, 40]);
        for (y = [-16, 16], z = [8, 32]) translate([0, y, z]) rotate([0, 90]) cylinder(d = 3.5, h = 20);
    }
}

// Printed, and shown, upside down.
module head() {
    socket(28);
    difference() {
        union() {
            translate([dowel / 2, -9]) cube([reach - 20, 18, wall]);
            translate([dowel / 2, -1.5]) cube([reach - ring / 2 - dowel / 2 - 1, 3, 12]);
            translate([reach, 0]) cylinder(d = ring + 2 * wall, h = 8);
        }
        translate([reach, 0, wall]) cylinder(d = ring, h = 8);
        translate([reach, 0, -1]) {
            cylinder(d = 17, h = 9);
            for (x = [0, camera_holes.y], y = [-1, 1]) translate([x, y * camera_holes.x / 2]) cylinder(d = 2.2, h = 9);
            translate([-24, 0]) cylinder(d = 5, h = 9);  // the ring's wires
        }
    }
}

translate([-50, -45]) foot();
head();
