// One level of the multigrid. Level 0 is the velocity grid, and each next one is half as fine.
struct Level {
    // One for each sweep. A level that takes fewer than four has zeros.
    weights: vec4f,
    size: vec2i,
    index: u32,
}

// Where a level starts in its divergence texture. The coarser levels share one, stacked
// downwards, because a pass may write only four storage textures.
fn level_origin(index: u32, stack_height: u32) -> vec2i {
    return vec2i(0, i32(stack_height - (stack_height >> (max(index, 1u) - 1u))));
}
