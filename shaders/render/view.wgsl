// What every pass of one picture shares.
struct View {
    // Display values. With a backdrop, its mean.
    background: vec3f,
    glow: f32,
    // The shift in uv for each unit of current, on a frame between two steps.
    ahead: vec2f,
    // One pixel, in uv.
    pixel: vec2f,
    // The size of the picture's short side, in pixels.
    pixels_per_side: f32,
    shading: f32,
    sunrays: f32,
}

@group(0) @binding(1) var<uniform> view: View;
