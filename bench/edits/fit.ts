// `npx tsx bench/edits/fit.ts`: fits the weights of the evidence by logistic regression, and prints them.
import { WEIGHTS } from "../../src/nextEdit/weights";
import { lessons } from "./lessons";

const names = Object.keys(WEIGHTS);
const columns = names.map((): number[] => []);
const labels: number[] = [];
for (const { matches } of lessons())
  for (const { evidence, isRight } of matches) {
    names.forEach((name, i) => columns[i].push(evidence[name]));
    labels.push(Number(isRight));
  }

// Newton's method, one weight at a time, with a unit penalty on each weight's square.
const weights = names.map(() => 0);
const sums = new Float64Array(labels.length);
for (let pass = 0; pass < 400; pass++) {
  for (const i of names.keys()) {
    let slope = weights[i];
    let curve = 1;
    const column = columns[i];
    for (let row = 0; row < column.length; row++) {
      const chance = column[row] === 0 ? 0 : 1 / (1 + Math.exp(-sums[row]));
      slope += (chance - labels[row]) * column[row];
      curve += chance * (1 - chance) * column[row] ** 2;
    }
    const step = Math.max(-1, Math.min(1, -slope / curve));
    weights[i] += step;
    for (let row = 0; row < column.length; row++) sums[row] += step * column[row];
  }
}
for (const [i, name] of names.entries()) console.log(`  ${name}: ${weights[i].toFixed(2)},`);
