struct Spark {
    // In uv, so that a resize keeps it over the same dye.
    @location(0) position: vec2f,
    // Short sides a second, over the last step. At birth it holds the offset from the stroke.
    @location(1) velocity: vec2f,
    // The spark's own motion through the fluid, which drag takes away.
    @location(2) drift: vec2f,
    // From 0 at birth to 1 at death, and how quickly that goes, per second.
    @location(3) age: f32,
    @location(4) ageing: f32,
    // Four bytes: display values, and brightness.
    @location(5) colour: u32,
    // Radians.
    @location(6) twinkle_phase: f32,
}
