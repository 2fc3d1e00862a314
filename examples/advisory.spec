# Whether an aircraft is told to climb or to descend, to keep clear of an intruder.
# It is after the resolution logic of a collision avoidance system. Heights are in feet.

var confident, reports_valid, climb_inhibited: bool
var own_altitude, other_altitude: int in 0..=50000
var own_rate: int in 0..=6000               # feet a minute
var separation: int in 0..=5000             # the present vertical distance
var up_gap, down_gap: int in 0..=2000       # the distance to expect after a climb, and after a descent
var layer: int in 0..=3                     # the band of altitude
var other_intent: enum { NONE, NO_CLIMB, NO_DESCENT }
var other_kind: enum { EQUIPPED = 1, OTHER = 2 }

const SAFE_GAP = [400, 500, 640, 740]

let enabled = confident && own_rate <= 600 && separation > 600
let equipped = other_kind == EQUIPPED
let intent_unknown = reports_valid && other_intent == NONE
let safe_gap = SAFE_GAP[layer]
let biased_up_gap = if climb_inhibited then up_gap + 100 else up_gap
let prefers_up = biased_up_gap > down_gap
let below = own_altitude < other_altitude
let above = other_altitude < own_altitude
let may_climb = if prefers_up then !below || down_gap < safe_gap
    else above && separation >= 300 && up_gap >= safe_gap
let may_descend = if prefers_up then below && separation >= 300 && down_gap >= safe_gap
    else !above || up_gap >= safe_gap

advisory: if !(enabled && (!equipped || intent_unknown)) then "UNRESOLVED"
    else if may_climb && below then "CLIMB"
    else if may_descend && above then "DESCEND"
    else "UNRESOLVED"
