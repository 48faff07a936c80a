// The five kinds by name, for code that learns the kind from data.
export { lifecycle as CronJob } from "./cron-job"
export { lifecycle as DaemonSet } from "./daemon-set"
export { lifecycle as Deployment } from "./deployment"
export { lifecycle as Job } from "./job"
export { lifecycle as StatefulSet } from "./stateful-set"
