var p: decimal(2) in 0..=9.5
var d: date
A: d + n < 2000-01-31 ? round(p / 3, 1) : 0.25
