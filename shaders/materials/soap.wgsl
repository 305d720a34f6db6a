// A soap film. The light that its two faces reflect interferes, so its colour tells its thickness:
// black, silver, gold, purple and blue, and then paler greens and pinks.

#import materials/studio

const STEEPNESS = 1.2;
// In nanometres: the optical path difference at a level of 1.
const THICKEST = 1650.0;
// Gaussian fits of the eye's response, as in Belcour and Barla 2017: the main lobes of X, Y and Z,
// and the second lobe of X. Centres and widths are in radians for each nanometre.
const CENTRES = vec4f(0.010562, 0.011280, 0.013876, 0.014074);
const WIDTHS = vec4f(0.000585, 0.000857, 0.000723, 0.000598);
const SECOND_LOBE = 0.17;
const XYZ_TO_RGB = mat3x3f(3.08, -0.921, 0.053, -1.537, 1.876, -0.204, -0.543, 0.045, 1.151);

// The share of white light that is reflected, averaged over a `spread` of path differences.
fn interference(path: f32, spread: f32) -> vec3f {
    let blur = WIDTHS * WIDTHS * path * path + CENTRES * CENTRES * spread * spread;
    let lobes = 0.5 - 0.5 * cos(CENTRES * path) * exp(-0.5 * blur);
    return max(XYZ_TO_RGB * vec3f(mix(lobes.x, lobes.w, SECOND_LOBE), lobes.yz), vec3f(0.0));
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let surface = surface_at(pixel);
    let ray = reflection_of(pixel, normal_of(surface, STEEPNESS));

    let path = THICKEST * surface.level;
    let film = interference(path, 0.5 * length(vec2f(dpdx(path), dpdy(path))));
    let light = 0.4 + 0.55 * smoothstep(-0.35, 0.3, ray.direction.x);
    // A little white softens the colours, as the room's reflection does on a real film.
    let reflected = saturate(to_display(mix(film, vec3f(brightest(film)), 0.05) * light));

    let plain = behind(pixel.uv, source_of(surface.uv));
    return finish(pixel, plain, over(vec4f(reflected, brightest(reflected)), plain));
}
