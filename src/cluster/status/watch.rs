//! Following objects through whatever happens to the API server.
//!
//! Each kind in each namespace has a task that lists, then watches from that list. However the watch ends
//! (its time is up, a 410, a restart), the task lists again, so no change is missed.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use kube::api::{Api, DynamicObject, ListParams, WatchEvent, WatchParams};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout, timeout_at};

use super::report::{Entry, Report};
use super::rules::{Kind, Verdict};
use super::watched::{Subject, Watched};
use crate::cluster::transport::{Backoff, Connection, Session, list_all};
use crate::{Error, Result};

/// A report follows the last event by this much, but the first by no more than `MAX_DELAY`.
const QUIET: Duration = Duration::from_millis(200);
const MAX_DELAY: Duration = Duration::from_secs(2);
/// How long the server is asked to keep a watch.
const WATCH_SECONDS: u32 = 60;
/// One that outlives this has lost its connection unnoticed.
const MAX_WATCH: Duration = Duration::from_secs(WATCH_SECONDS as u64 + 10);
/// The least time between two lists, for a server that ends each watch at once.
const MIN_CYCLE: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Known {
    /// A subject is absent until its kind has been listed.
    verdicts: HashMap<Subject, Verdict>,
    /// The latest failure, until a list succeeds.
    outage: Option<Error>,
    /// The one that ended the watch.
    failure: Option<Error>,
}

/// The reports on some objects. It starts with the first [`Self::next`], and stops when it is dropped.
pub struct StatusWatch {
    subjects: Vec<Subject>,
    known: watch::Receiver<Known>,
    unstarted: Vec<Follower>,
    tasks: JoinSet<()>,
    last: Option<Report>,
}

impl StatusWatch {
    /// Once it has reported, it bears with failures for as long as `outage`.
    pub fn new(connection: Connection, Watched { subjects, .. }: Watched, outage: Duration) -> Self {
        let (sender, known) = watch::channel(Known::default());
        let sender = Arc::new(sender);
        let groups = subjects.chunk_by(|a, b| (a.kind, &a.namespace) == (b.kind, &b.namespace));
        let unstarted = groups.map(|group| Follower {
            connection: connection.clone(),
            kind: group[0].kind,
            namespace: group[0].namespace.clone(),
            subjects: group.iter().map(|it| (it.name.clone(), it.clone())).collect(),
            known: Arc::clone(&sender),
            outage,
        });
        Self { unstarted: unstarted.collect(), subjects, known, tasks: JoinSet::new(), last: None }
    }

    /// The first report, or the next that differs from the one before. A slow reader skips to the latest.
    pub async fn next(&mut self) -> Result<Report> {
        for follower in self.unstarted.drain(..) {
            self.tasks.spawn(follower.run());
        }
        loop {
            if let Some(report) = self.report()?.filter(|report| self.last.as_ref() != Some(report)) {
                return Ok(self.last.insert(report).clone());
            }
            if self.known.changed().await.is_err() {
                // Nothing is watched, so nothing will change.
                std::future::pending::<()>().await;
            }
            let latest = Instant::now() + MAX_DELAY;
            while self.last.is_some()
                && matches!(
                    timeout_at(latest.min(Instant::now() + QUIET), self.known.changed()).await,
                    Ok(Ok(()))
                )
                && Instant::now() < latest
            {}
        }
    }

    /// Why the last report may be old.
    pub(super) fn outage(&self) -> Option<Error> {
        self.known.borrow().outage.clone()
    }

    fn report(&mut self) -> Result<Option<Report>> {
        let known = self.known.borrow_and_update();
        if let Some(failure) = &known.failure {
            return Err(failure.clone());
        }
        let entry =
            |it: &Subject| Some(Entry { subject: it.clone(), verdict: known.verdicts.get(it)?.clone() });
        Ok(self.subjects.iter().map(entry).collect::<Option<_>>().map(Report::new))
    }
}

/// Follows the subjects of one kind in one namespace.
struct Follower {
    connection: Connection,
    kind: Kind,
    namespace: String,
    subjects: HashMap<String, Subject>,
    known: Arc<watch::Sender<Known>>,
    outage: Duration,
}

impl Follower {
    async fn run(self) {
        // A first failure is most likely a mistake, and a later one an outage.
        let mut failure = self.cycle().await.err();
        while failure.is_none() {
            failure = self.cycle_patiently().await.err();
        }
        self.known.send_modify(|known| known.failure = failure);
    }

    /// Even a 401 or a 403 may pass: a server that is starting gives them.
    async fn cycle_patiently(&self) -> Result<()> {
        let (deadline, mut backoff) = (Instant::now() + self.outage, Backoff::default());
        loop {
            match self.cycle().await {
                Err(error) if Instant::now() < deadline => {
                    self.known.send_modify(|known| known.outage = Some(error));
                    sleep(backoff.next_pause()).await;
                }
                outcome => return outcome,
            }
        }
    }

    /// Lists, and applies events until the watch ends.
    async fn cycle(&self) -> Result<()> {
        let started = Instant::now();
        let session = self.connection.open().await?;
        let api = Api::namespaced_with(session.client(), &self.namespace, &self.kind.resource());
        match self.list(&session, &api).await? {
            Some(version) => self.watch(&session, &api, &version).await?,
            None => sleep(MIN_CYCLE).await,
        }
        sleep_until(started + MIN_CYCLE).await;
        Ok(())
    }

    /// With it, a role that names the one object is enough.
    fn field_selector(&self) -> Option<String> {
        self.subjects
            .keys()
            .next()
            .filter(|_| self.subjects.len() == 1)
            .map(|name| format!("metadata.name={name}"))
    }

    fn action(&self, verb: &str) -> String {
        format!("{verb} {} -n {}", self.kind.resource().plural, self.namespace)
    }

    fn judge(&self, object: &DynamicObject) -> Option<(Subject, Verdict)> {
        let subject = self.subjects.get(object.metadata.name.as_ref()?)?;
        Some((subject.clone(), self.kind.judge(&object.data, object.metadata.generation)))
    }

    /// The list's version, or nothing if the cluster does not have the kind yet.
    async fn list(&self, session: &Session, api: &Api<DynamicObject>) -> Result<Option<String>> {
        let selection = ListParams { field_selector: self.field_selector(), ..ListParams::default() };
        let is_custom = matches!(self.kind, Kind::Gateway | Kind::Certificate);
        let listing = async {
            match list_all(api, selection, |object| self.judge(&object)).await {
                Err(kube::Error::Api(status)) if status.code == 404 && is_custom => Ok(None),
                listing => listing.map(Some),
            }
        };
        let (found, version) =
            session.run(&self.action("list"), listing).await?.map(|it| (it.items, it.version)).unzip();
        let absent = self.subjects.values().map(|subject| (subject.clone(), Verdict::NOT_FOUND));
        self.known.send_modify(|known| {
            known.verdicts.extend(absent.chain(found.into_iter().flatten()));
            known.outage = None;
        });
        Ok(version)
    }

    async fn watch(&self, session: &Session, api: &Api<DynamicObject>, version: &str) -> Result<()> {
        let params = WatchParams {
            field_selector: self.field_selector(),
            timeout: Some(WATCH_SECONDS),
            ..WatchParams::default()
        };
        // Only a refusal counts. For all else, the next list tells how the server is.
        let events = match timeout(MAX_WATCH, api.watch(&params, version)).await {
            Ok(Ok(events)) => events,
            Ok(Err(kube::Error::Api(status))) if status.code == 403 => {
                return session.run(&self.action("watch"), async { Err(kube::Error::Api(status)) }).await;
            }
            _ => return Ok(()),
        };
        let following = async {
            let mut events = pin!(events);
            while let Some(Ok(event)) = events.next().await {
                let change = match event {
                    WatchEvent::Added(object) | WatchEvent::Modified(object) => self.judge(&object),
                    WatchEvent::Deleted(object) => {
                        self.judge(&object).map(|(subject, _)| (subject, Verdict::NOT_FOUND))
                    }
                    WatchEvent::Bookmark(_) => None,
                    WatchEvent::Error(_) => return,
                };
                if let Some((subject, verdict)) = change {
                    self.known.send_modify(|known| drop(known.verdicts.insert(subject, verdict)));
                }
            }
        };
        let _ = timeout(MAX_WATCH, following).await;
        Ok(())
    }
}
