#import common/sampling

// The four weights of a Mitchell-Netravali cubic. With a `blur` of 0 it is Catmull-Rom, which
// keeps detail; with 1 it is the B-spline, which cannot alias or ring.
fn cubic_weights(t: f32, blur: f32) -> vec4f {
    let s = 1.0 - t;
    let catmull_rom = 0.5 * vec4f(-t * s * s, 2.0 + t * t * (3.0 * t - 5.0),
        2.0 + s * s * (3.0 * s - 5.0), -t * t * s);
    let b_spline = vec4f(s * s * s, 4.0 + t * t * (3.0 * t - 6.0),
        4.0 + s * s * (3.0 * s - 6.0), t * t * t) / 6.0;
    return mix(catmull_rom, b_spline, blur);
}

fn row_at(field: texture_2d<f32>, first: vec2i) -> mat4x4f {
    return mat4x4f(texel(field, first), texel(field, first + vec2i(1, 0)),
        texel(field, first + vec2i(2, 0)), texel(field, first + vec2i(3, 0)));
}

// Sixteen texels, filtered by a cubic. `at` is in texels from the centre of the first.
fn cubic(field: texture_2d<f32>, at: vec2f, blur: f32) -> vec4f {
    let first = vec2i(floor(at)) - 1;
    let across = cubic_weights(fract(at.x), blur);
    let column = mat4x4f(row_at(field, first) * across, row_at(field, first + vec2i(0, 1)) * across,
        row_at(field, first + vec2i(0, 2)) * across, row_at(field, first + vec2i(0, 3)) * across);
    return column * cubic_weights(fract(at.y), blur);
}

// Mitchell's filter, for enlarging: bilinear would show every texel as a cross.
fn mitchell(field: texture_2d<f32>, uv: vec2f) -> vec4f {
    return max(cubic(field, uv * vec2f(textureDimensions(field)) - 0.5, 1.0 / 3.0), vec4f(0.0));
}

// A field of nodes, such as the flow map. A bilinear sample has a corner at every node, which shows
// where a print has many pixels between two.
fn smooth_nodes(field: texture_2d<f32>, uv: vec2f) -> vec4f {
    let cells = vec2f(textureDimensions(field) - 1u);
    // The cubic would not keep an edge's nodes on the edge.
    let to_edges = min(uv, 1.0 - uv) * cells;
    return mix(bilinear_nodes(field, uv), cubic(field, uv * cells, 1.0), saturate(min(to_edges.x, to_edges.y) - 0.5));
}
