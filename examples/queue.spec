# Guards and machine arithmetic. A block keeps its declarations to itself.
drain {
    var count: u8
    queue && (`queue->ready` requires queue) && u8(count - 1) < 10
}

average {
    var total: int in 0..=10000
    var samples: int in 0..=100
    samples != 0 && total / samples > 75
}
