// Evenly spaced values of any length: a waveform or a spectrum.
import { bytesOf } from "./server.js";

export class Curve {
  constructor({ start, step, values }) {
    Object.assign(this, { start, step, values: new Float32Array(bytesOf(values).buffer) });
    this.end = this.x(this.values.length - 1);
  }

  x(index) {
    return this.start + index * this.step;
  }

  index(x) {
    return Math.min(Math.max(Math.round((x - this.start) / this.step), 0), this.values.length - 1);
  }

  // The point of the largest magnitude within `reach` of `x`.
  peak(x, reach) {
    let best = this.index(x);
    for (let index = this.index(x - reach), last = this.index(x + reach); index <= last; index++) {
      if (Math.abs(this.values[index]) > Math.abs(this.values[best])) best = index;
    }
    return { x: this.x(best), y: this.values[best] };
  }

  // The points to draw in a range: the lowest and the highest of each pixel, so that no peak is lost.
  thinned([from, to], pixels) {
    const [first, last] = [this.index(from - this.step), this.index(to + this.step)];
    const stride = Math.ceil((last - first + 1) / pixels);
    const indices = [];
    for (let start = first; start <= last; start += stride) {
      let [low, high] = [start, start];
      for (let index = start + 1, end = Math.min(start + stride - 1, last); index <= end; index++) {
        if (this.values[index] < this.values[low]) low = index;
        if (this.values[index] > this.values[high]) high = index;
      }
      indices.push(Math.min(low, high));
      if (low !== high) indices.push(Math.max(low, high));
    }
    return { x: indices.map(index => this.x(index)), y: indices.map(index => this.values[index]) };
  }
}
