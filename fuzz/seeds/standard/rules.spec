let k = rules collect sum { when a then 1; when b then x; otherwise 0 }
D {
    output p, q: rules priority [1, 2] {
        R1: when k > 0 then p = 1, q = true
        when c then 2, a
        otherwise unspecified
    }
}
