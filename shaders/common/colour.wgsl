fn brightest(colour: vec3f) -> f32 {
    return max(colour.r, max(colour.g, colour.b));
}

const TOE = 0.0625;

// From light to display values: a square root with a toe, like sRGB's curve at a
// fraction of its cost. Dye's colours are squared on the way in, so they come out unchanged.
fn to_display(light: vec3f) -> vec3f {
    return sqrt(light + TOE * TOE) - TOE;
}
