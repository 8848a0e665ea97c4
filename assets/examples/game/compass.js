// Game space has x east and y south, and a facing is in degrees clockwise from north.
export const FACINGS = { north: 0, east: 90, south: 180, west: 270 };

export const facingOf = ([east, south]) => ((Math.atan2(east, -south) * 180) / Math.PI + 360) % 360;

export function directionOf(facing) {
  const angle = (facing * Math.PI) / 180;
  return [Math.sin(angle), -Math.cos(angle)];
}

// Returns the point at an offset from a sprite. The offset is given for a sprite that faces south, and turns with it.
export function beside({ at, facing }, [x, y, z]) {
  const [east, south] = directionOf(facing);
  return [at[0] + x * south + y * east, at[1] - x * east + y * south, at[2] + z];
}
