export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const geometricMean = (values: readonly number[]): number => Math.exp(sum(values.map(Math.log)) / values.length);

export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
