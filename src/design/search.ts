// The codebook search of Eq. (23).
import { least } from "d3-array";

/** A codeword's index for each skin; null leaves that skin out. */
export type Combination = readonly (number | null)[];

export interface Trial<Result> {
  readonly combination: Combination;
  readonly result: Result;
}

export interface SearchProblem<Result> {
  readonly codebookSizes: readonly number[];
  readonly evaluate: (combination: Combination) => Promise<Result>;
  /** Lower is better. */
  readonly cost: (result: Result) => number;
}

export interface SearchOutcome<Result> {
  /** Every combination tried that has all the skins. */
  readonly trials: readonly Trial<Result>[];
  readonly best: Trial<Result>;
  /** For each skin, each of its codewords with the other skins left out. */
  readonly singles: readonly (readonly Trial<Result>[])[];
  readonly bestSingles: readonly Trial<Result>[];
}

export type SearchMethod = "exhaustive" | "greedy";

export function combinationCount(codebookSizes: readonly number[]): number {
  return codebookSizes.reduce((product, size) => product * size, 1);
}

function variations(codebookSizes: readonly number[], base: Combination, skin: number): Combination[] {
  return Array.from({ length: codebookSizes[skin] }, (_, codeword) => base.with(skin, codeword));
}

function everyCombination(codebookSizes: readonly number[]): Combination[] {
  return codebookSizes.reduce<Combination[]>(
    (partial, _, skin) => partial.flatMap((base) => variations(codebookSizes, base, skin)),
    [codebookSizes.map(() => null)],
  );
}

/** No skin, and every trial of a search that waits for no other's result. */
export function openingCombinations(codebookSizes: readonly number[], method: SearchMethod): Combination[] {
  const noSkin = codebookSizes.map(() => null);
  const singles = codebookSizes.flatMap((_, skin) => variations(codebookSizes, noSkin, skin));
  const whole = method === "exhaustive" && codebookSizes.length > 1 ? everyCombination(codebookSizes) : [];
  return [noSkin, ...whole, ...singles];
}

/** `greedy` starts from each skin's best codeword on its own, then changes one skin at a time while that helps. */
export async function searchCodebooks<Result>(
  problem: SearchProblem<Result>,
  method: SearchMethod,
): Promise<SearchOutcome<Result>> {
  const { codebookSizes, evaluate, cost } = problem;
  const tried = new Map<string, Promise<Trial<Result>>>();
  const tryAll = (combinations: readonly Combination[]): Promise<Trial<Result>[]> =>
    Promise.all(
      combinations.map((combination) => {
        const key = combination.join();
        if (!tried.has(key))
          tried.set(
            key,
            evaluate(combination).then((result) => ({ combination, result })),
          );
        return tried.get(key)!;
      }),
    );
  const bestOf = (trials: readonly Trial<Result>[]): Trial<Result> => least(trials, (trial) => cost(trial.result))!;
  const vary = (base: Combination, skin: number): Combination[] => variations(codebookSizes, base, skin);

  const noSkin: Combination = codebookSizes.map(() => null);
  const [whole, ...singles] = await Promise.all([
    tryAll(method === "exhaustive" ? everyCombination(codebookSizes) : []),
    ...codebookSizes.map((_, skin) => tryAll(vary(noSkin, skin))),
  ]);
  const bestSingles = singles.map(bestOf);

  let best = bestOf(
    method === "exhaustive" ? whole : await tryAll([bestSingles.map(({ combination }, skin) => combination[skin])]),
  );
  for (
    let skin = 0, settled = 0;
    method === "greedy" && settled < codebookSizes.length;
    skin = (skin + 1) % codebookSizes.length
  ) {
    const next = bestOf([best, ...(await tryAll(vary(best.combination, skin)))]);
    settled = next === best ? settled + 1 : 1;
    best = next;
  }
  const trials = (await Promise.all(tried.values())).filter(({ combination }) => !combination.includes(null));
  return { trials, best, singles, bestSingles };
}
