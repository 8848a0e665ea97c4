// Moves villagers and fireflies: around a circle, or to and fro along a path.
const TRIP_SECONDS = 9;

function aroundCircle([x, y, z = 0], radius, trips) {
  return [x - radius * Math.sin(2 * Math.PI * trips), y + radius * Math.cos(2 * Math.PI * trips), z];
}

function alongPath(points, trips) {
  const lengths = points.slice(1).map(([x, y], leg) => Math.hypot(x - points[leg][0], y - points[leg][1]));
  let left = (1 - Math.abs((trips % 2) - 1)) * lengths.reduce((sum, each) => sum + each);
  let leg = 0;
  while (leg < lengths.length - 1 && left > lengths[leg]) left -= lengths[leg++];
  return [...points[leg].map((from, axis) => from + ((points[leg + 1][axis] - from) * left) / lengths[leg]), 0];
}

export function placeOnRoute({ at, circle, path, start = 0 }, time) {
  const trips = (start + time) / TRIP_SECONDS;
  return path ? alongPath(path, trips) : aroundCircle(at, circle, trips);
}
