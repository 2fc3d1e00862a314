# When a car's cruise control engages, and when it lets go.
var speed: int in 0..=260
var gear: enum { PARK, REVERSE, NEUTRAL, DRIVE }
var gap: f64 in 0.0..=200.0 step 0.1
const LEAST_SPEED = 40
assume gear == PARK -> speed == 0

let pedal = brake || clutch

CC-1: set_pressed && gear == DRIVE && speed >= LEAST_SPEED && !pedal
CC-2: cancel_pressed || pedal || gap < 7.5 && speed > 30
