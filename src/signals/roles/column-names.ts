// What a column's name says about its role. Patterns are matched against `plainName`.

/** `deviceID`, `Device-Id` and `device id` are all `device_id`. Of a nested field, the path is kept. */
export function plainName(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^\p{L}\d#]+/gu, '_')
    .replace(/^_|_$/g, '');
}

const ID = '_?(id|uuid|guid|eui|name|no|nr|num|number|sn|serial|key)';
const DEVICES = 'device|dev|machine|host|mote|node|station|asset|equipment|vehicle|serial|imei|mac';
const PARTS = 'unit|engine|turbine|logger|sensor|meter|pump|motor|robot|server|inverter|gateway|site';

/** Names of a device column, the most telling first. */
export const DEVICE_NAMES: readonly RegExp[] = [
  new RegExp(`^device(${ID})?$`),
  new RegExp(`(^|_)(${DEVICES}|${PARTS})${ID}$`),
  new RegExp(`^(${DEVICES})$`),
  /^id$/,
  /^(?!.*(event|error|status|state|fault|alarm|message|msg|request|session|trace|batch|type|mode|row|record)).+_id$/,
  new RegExp(`^(${PARTS}|key)$`),
];

/** Holding numbers, a column of this name is more often a measurement or a switch than an id. */
export const MEASURED_PART = /^(logger|sensor|meter|pump|motor|robot|inverter|dev)$/;
export const ID_NAME = new RegExp(`(^|_)(id|uuid|guid)$|^(${DEVICES}|unit)(${ID})?$|(^|_)(${PARTS})${ID}$`);

/** A label only if it holds 0 and 1. Without such a name, that is as often a switch, which is a signal. */
export const LABEL_NAME =
  /^target$|(^|_)(label|class|flag|anomaly|anomalous|attack|outlier|change_?point|fail(ure|ed)?|faulty?|broken|alarm)$/;

const UNIT = '(_?(s|secs?|seconds|ms|millis|us|ns|min|minutes|h|hours|days|utc|unix|epoch))?';
export const TIME_NAME = new RegExp(
  `^(time|time_?stamp|date_?time|date|(unix|epoch|elapsed)(_?time(_?stamp)?)?)${UNIT}$`,
);
/** A time only if the values agree: `t` is as often a temperature. */
export const MAYBE_TIME_NAME = new RegExp(
  `^(t|ts|uptime|millis|ms|secs?|seconds|minutes?|hours?|days?)${UNIT}$|time|_(at|ts)$`,
);

/** What a reader calls a column that has no name. */
export const UNNAMED = /^(column\d+)?$/;

export const COUNTER_NAME = /^(#|index|idx|unnamed_0|(row|record|seq|sequence)(_?(id|no|nr|num|number|index))?)$/;
/** A counter only if the values agree. */
export const MAYBE_COUNTER_NAME =
  /^((cycle|step|tick|sample|reading|scan|frame|line|obs|counter|time_?step)s?(_?(id|no|nr|num|number|index))?|n|i|k|no|nr)$/;
