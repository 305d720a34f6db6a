// The level at which paint and metal end. As their dye fades, this contour draws back.
const EDGE_LEVEL = 0.22;
