/** The text of each shader file, by its name. `npm run build` writes glsl.js. */
export const GLSL: Record<string, string>;
