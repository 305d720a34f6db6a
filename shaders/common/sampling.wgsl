// The one sampler, bound to every pass: bilinear, clamped to the edge.
@group(0) @binding(0) var bilinear: sampler;

fn look_up(field: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(field, bilinear, uv, 0.0);
}

// The nearest texel inside the texture: backends disagree on what lies outside.
fn texel(field: texture_2d<f32>, at: vec2i) -> vec4f {
    return textureLoad(field, clamp(at, vec2i(0), vec2i(textureDimensions(field)) - 1), 0);
}

// The mean of four look-ups on the corners of a box.
fn look_around(field: texture_2d<f32>, uv: vec2f, reach: vec2f) -> vec4f {
    let flipped = vec2f(reach.x, -reach.y);
    return 0.25 * (look_up(field, uv - reach) + look_up(field, uv + reach)
        + look_up(field, uv - flipped) + look_up(field, uv + flipped));
}
