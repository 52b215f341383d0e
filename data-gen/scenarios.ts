import type { Scenario } from './scenario';
import { eedigi } from './scenarios/eedigi';
import { fleet } from './scenarios/fleet';
import { hiddenSinus } from './scenarios/hidden-sinus';
import type { ScenarioName, ScenarioTruths } from './truth';

export const SCENARIOS: { [Name in ScenarioName]: Scenario<ScenarioTruths[Name], unknown> } = {
  'hidden-sinus': hiddenSinus,
  eedigi,
  fleet,
};
