// All that `plot` loads on first use.
export { barChart } from './charts/bars';
export { frameOf } from './charts/columns';
export { heatmapChart } from './charts/heatmap';
export { histogramChart } from './charts/histogram';
export { lineChart } from './charts/lines';
export { scatterChart } from './charts/scatter';
export { DrawnPlot } from './drawn-plot';
export { findingChart, suitableChart } from './findings/findings';
