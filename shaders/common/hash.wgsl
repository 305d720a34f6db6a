// A random number from 0 to 1 for each cell of a lattice.
fn hash(cell: vec2f) -> f32 {
    let bits = bitcast<vec2u>(vec2i(cell));
    var mixed = (bits.x * 0x8da6b343u) ^ (bits.y * 0xd8163841u);
    mixed = (mixed ^ (mixed >> 15u)) * 0x2c1b3c6du;
    return f32(mixed >> 8u) / 16777216.0;
}
