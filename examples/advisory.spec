# What a train's speed supervision tells the driver: nothing, a warning, or that the brakes apply.
# It is made up for this example.

var supervised, brake_held, rails_slippery: bool
var speed, line_limit, target_speed: int in 0..=320    # km/h
var to_target: int in 0..=8000                         # metres to where the target speed starts
var gradient: int in -40..=40                          # per mille, uphill
var silence: int in 0..=120                            # seconds since the last radio message
var load: int in 0..=3                                 # the class of weight
var mode: enum { SHUNTING, ON_SIGHT, FULL }
var signal: enum { CLEAR = 1, CAUTION = 2, DANGER = 4 }

const BRAKING_DISTANCE = [900, 1150, 1400, 1800]

let ceiling = if mode == FULL then line_limit else min(line_limit, 40)
let excess = speed - ceiling
let downhill = gradient < -10
let allowance = if rails_slippery || downhill then 350 else 0
let needed = BRAKING_DISTANCE[load] + allowance
let restricted = signal != CLEAR && speed > target_speed
let too_near = restricted && to_target < needed
let near = restricted && to_target < needed + 500
let cut_off = mode == FULL && silence >= 45
let passing_danger = signal == DANGER && to_target == 0 && mode != SHUNTING

advisory: if !supervised then "NONE"
    else if passing_danger || excess > 15 || too_near && !brake_held then "BRAKE"
    else if excess > 4 || near || cut_off then "WARN"
    else "NONE"
