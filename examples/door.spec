# The doors of a train: truth values only.
assume !(moving && at_platform)

may_open: at_platform && (released || emergency) && !locked
may_depart: closed && locked && !(obstructed || emergency) || override && !moving
