// The one sampler, bound to every pass. It clamps to the edge.
@group(0) @binding(0) var bilinear_sampler: sampler;

fn bilinear(field: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(field, bilinear_sampler, uv, 0.0);
}

// For a field whose texels are nodes: the first and last lie on the canvas's edges.
fn bilinear_nodes(field: texture_2d<f32>, uv: vec2f) -> vec4f {
    let nodes = vec2f(textureDimensions(field));
    return bilinear(field, (uv * (nodes - 1.0) + 0.5) / nodes);
}

// The nearest texel inside the texture: backends disagree on what lies outside.
fn texel(field: texture_2d<f32>, at: vec2i) -> vec4f {
    return textureLoad(field, clamp(at, vec2i(0), vec2i(textureDimensions(field)) - 1), 0);
}

// The mean of four samples on the corners of a box.
fn box_filter(field: texture_2d<f32>, uv: vec2f, reach: vec2f) -> vec4f {
    let flipped = vec2f(reach.x, -reach.y);
    return 0.25 * (bilinear(field, uv - reach) + bilinear(field, uv + reach)
        + bilinear(field, uv - flipped) + bilinear(field, uv + flipped));
}

// The dye's velocity, from the current: that of the flow, and of its small eddies.
fn dye_velocity(current: vec4f) -> vec2f {
    return current.xy + current.zw;
}
