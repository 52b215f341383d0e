import './common/node-version';

export { type GeneratedLogs, type GenerateOptions, generateLogs } from '../data-gen/generate-logs';
export type {
  EedigiTruth,
  FleetTruth,
  HiddenSinusTruth,
  PlantedFailure,
  PlantedGroup,
  PlantedPair,
  PlantedPeriod,
  ScenarioName,
  ScenarioTruths,
} from '../data-gen/truth';
export type { Backend } from './backends/backend';
export { type HadoopOptions, hadoop } from './backends/hadoop/hadoop';
export type { ClusterOptions } from './backends/remote/cluster-options';
export { type SparkBackend, type SparkOptions, spark } from './backends/spark/spark';
export { type ErrorCode, TsmrError } from './common/errors';
export { type CsvColumnType, type CsvOptions, csv, type MissingMarkers } from './formats/csv/options';
export {
  type CustomBinaryOptions,
  type CustomTextOptions,
  makeInputFormat,
  makeOutputFormat,
} from './formats/custom/options';
export type { FieldOptions } from './formats/field-options';
export type { Format } from './formats/format';
export { type JsonlOptions, jsonl } from './formats/jsonl/options';
export { native } from './formats/native/options';
export { gzipped } from './formats/output/gzipped';
export { parquet } from './formats/parquet/options';
export { pigHive } from './formats/pig-hive';
export { type TextOptions, text } from './formats/text/options';
export type { TimeOptions } from './formats/time/time-reader';
export type { Aggregate, AggregateName } from './frame/analysis/aggregate';
export type { Aggregations, GroupedFrame } from './frame/analysis/grouped-frame';
export type { MergeOptions } from './frame/analysis/merge';
export type { DropNaOptions } from './frame/analysis/missing';
export type { OverTimeOptions } from './frame/analysis/over-time';
export type { SampleOptions, SortOptions } from './frame/analysis/row-choice';
export type { WindowStatistic } from './frame/analysis/window-statistics';
export { type Cell, Column, type Matches, type Operand } from './frame/column';
export type { ColumnType } from './frame/column-data';
export { concatKeyvals } from './frame/concat';
export type { DanfoFrame } from './frame/danfo';
export { type ColumnNames, Frame, type NewNames, type Row } from './frame/frame';
export type { FrameSource } from './frame/frame-source';
export type { Outer } from './frame/join';
export { KeyVal, keys, keyval, values } from './frame/keyval';
export type { WriteOptions } from './frame/output';
export type { Duration } from './frame/time-scale';
export { splitWords } from './frame/words';
export type { Counters } from './job/counters';
export type { JobSummary, Phase, TaskRecord } from './job/events';
export { Dataset } from './mapreduce/dataset';
export { type Dfs, dfs } from './mapreduce/dfs';
export { type EquijoinOptions, equijoin } from './mapreduce/equijoin';
export { fromDfs, readFrame } from './mapreduce/from-dfs';
export { splitByKey, toMap, toReduce, vsum } from './mapreduce/function-helpers';
export type { Input, SingleInput } from './mapreduce/input';
export {
  type Configuration,
  configure,
  type JobOptions,
  type OutputOptions,
  type PlanOptions,
} from './mapreduce/job-options';
export { type MapReduceOptions, mapreduce } from './mapreduce/mapreduce';
export { gather, type StoreOptions, scatter } from './mapreduce/redistribute';
export { type RmrSampleOptions, rmrSample } from './mapreduce/sample';
export { incrementCounter, inputFile, rmrStr, status } from './mapreduce/task-helpers';
export { type ToDfsOptions, toDfs } from './mapreduce/to-dfs';
export type { MapFunction, ReduceFunction, Values } from './mapreduce/user-functions';
export type {
  BarOptions,
  FindingOptions,
  HistogramOptions,
  LineOptions,
  PlotData,
  PlotOptions,
  ReadingsOptions,
  ReportOptions,
  ScatterOptions,
} from './plot/options';
export { type Plot, type Plotter, plot } from './plot/plot';
export type { PlotlyFigure } from './plot/plotly';
export type { IncidentOptions } from './signals/change/explain-incident';
export type { ChangeOptions } from './signals/change/find-changes';
export type { RollingOptions } from './signals/change/rolling-correlation';
export type { Moment, TimeWindow } from './signals/change/time-window';
export { type CorOptions, cor, type Readings } from './signals/cor';
export { correlationMatrix, findCorrelations } from './signals/correlate/find-correlations';
export type { CorrelationOptions, MatrixOptions } from './signals/correlate/options';
export type { Method } from './signals/correlation';
export type { PeriodicOptions } from './signals/periodic/find-periodic';
export type { RoleOptions } from './signals/roles/roles';
export type { SentinelOptions } from './signals/sentinels/sentinels';
export type { SeriesOptions } from './signals/series/analyse';
export { explainIncident, findChanges, findPeriodic, rollingCorrelation } from './signals/time-series';
export type { FileSystemChoice, WebHdfsChoice } from './storage/choice';
export type { CopyOptions } from './storage/dfs/copy';
export type { DfsEntry } from './storage/dfs/dfs';
export type { DfsPath } from './storage/dfs/entries';
export type { RemoveOptions } from './storage/dfs/trash';
export type { Capacity, ContentSummary, CreateOptions, FileChecksum } from './storage/hadoop-file-system';
export { type Simulated, type SimulatedOptions, simulated } from './storage/simulated/options';
export type {
  BlockReport,
  DataNodeReport,
  DfsReport,
  FileReport,
  Health,
  ReplicaReport,
} from './storage/simulated/report-types';
