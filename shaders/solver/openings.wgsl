// A cell's openings: one bit for each face that fluid may cross. Edges and walls close faces.
const OPEN_LEFT = 1u;
const OPEN_TOP = 2u;
const OPEN_RIGHT = 4u;
const OPEN_BOTTOM = 8u;
// Set unless the cell is inside a wall.
const FLUID = 16u;

fn has(openings: u32, bit: u32) -> bool {
    return (openings & bit) != 0u;
}
