fn ball(p: vec2f, centre: vec2f, radius: f32) -> f32 {
    return max(0.0, 1.0 - distance(p, centre) / radius);
}

// The sum of the sixteen balls: eight that sway and eight that bob. `p` runs from -1 to 1, y up.
// `phase` is ten times the seconds, wrapped on the CPU so that it keeps its precision.
fn metaballs(p: vec2f, phase: f32) -> f32 {
    var sum = 0.0;
    for (var i = 1.0; i <= 8.0; i += 1.0) {
        sum += ball(p, vec2f(0.31 * cos(i + phase), 0.18 * (8.0 - i) - 0.8), 0.56);
        sum += ball(p, vec2f(0.0, 0.22 * (8.0 - i) - 0.8 + 0.2 * sin(i + phase)), 0.4);
    }
    return sum;
}
