-- Change `courage`, from 0 to 1, and save while the market runs: the braver, the fewer run.
ai.profile "townsfolk" {
  extends = "civilian",
  courage = 0.1,
}
