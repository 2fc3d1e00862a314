var m: enum { A = 1, B }
const K = 2 * 0.5
const T = [4, K]
let v = if a then x + 1 else T[m]
## Words.
D {
    output p: v > 2 ? "u" : "w"
    output q: p == "u" && b ? A : m
}
