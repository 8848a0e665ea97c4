// Turns keys into a direction on the screen, and into actions.
const DIRECTIONS = {
  ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1],
  KeyA: [-1, 0], KeyD: [1, 0], KeyW: [0, -1], KeyS: [0, 1],
};

export class Keyboard {
  // `actions` has a function for the code of each key that does something when it is pressed.
  constructor(actions) {
    this.held = new Set();
    addEventListener("keydown", (event) => {
      const { code } = event;
      if (event.ctrlKey || event.metaKey || event.altKey || !(DIRECTIONS[code] || actions[code])) return;
      event.preventDefault();
      if (DIRECTIONS[code]) this.held.add(code);
      else if (!event.repeat) actions[code]();
    });
    addEventListener("keyup", (event) => this.held.delete(event.code));
    addEventListener("blur", () => this.held.clear());
  }

  // Returns [right, down], each -1, 0 or 1.
  direction() {
    return [0, 1].map((axis) => Math.sign([...this.held].reduce((sum, code) => sum + DIRECTIONS[code][axis], 0)));
  }
}
