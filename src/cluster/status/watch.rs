//! Following objects through whatever happens to the API server.
//!
//! Each kind in each namespace has a task that runs kube's watcher. However its watch ends (its time is up,
//! a 410, a restart), the task starts another, which lists again and has fresh credentials.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use backon::Retryable;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use http::{Request, StatusCode};
use kube::Client;
use kube::api::{Api, DynamicObject};
use kube::client::Body;
use kube::runtime::watcher::{self, Event, watcher};
use serde::de::Error as _;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::report::{Entry, Report};
use super::rules::{Kind, Verdict};
use super::watched::{Subject, Watched};
use crate::cluster::transport::{BACKOFF, Connection, refusal};
use crate::{Error, Result};

/// A report follows the last event by this much, but the first by no more than `MAX_DELAY`.
const QUIET: Duration = Duration::from_millis(200);
const MAX_DELAY: Duration = Duration::from_secs(2);
/// How long the server is asked to keep a watch.
const WATCH_SECONDS: u32 = 60;
/// The least time between two lists, for a server that ends each watch at once.
const MIN_CYCLE: Duration = Duration::from_secs(1);

type Events = BoxStream<'static, watcher::Result<Event<DynamicObject>>>;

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
    pub fn new(connection: Connection, Watched { subjects }: Watched, outage: Duration) -> Self {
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
        let deadline = Instant::now() + self.outage;
        (|| self.cycle())
            .retry(BACKOFF)
            .when(|_| Instant::now() < deadline)
            .notify(|error, _| self.known.send_modify(|known| known.outage = Some(error.clone())))
            .await
    }

    /// Lists, and applies events until the watch ends.
    async fn cycle(&self) -> Result<()> {
        let started = Instant::now();
        let session = self.connection.open().await?;
        let api =
            Api::namespaced_with(for_one_watch(session.client()), &self.namespace, &self.kind.resource());
        let config = watcher::Config { field_selector: self.field_selector(), ..Default::default() };
        let mut events = watcher(api, config.timeout(WATCH_SECONDS)).boxed();
        if session.run(&self.action("list"), self.list(&mut events)).await? {
            // A watch outlasts the session's deadline, which is for the list.
            let outcome = self.watch(&mut events).await;
            session.run(&self.action("watch"), async { outcome }).await?;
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

    /// Applies the events of the list all at once, and says whether the cluster has the kind yet.
    async fn list(&self, events: &mut Events) -> kube::Result<bool> {
        let is_custom = matches!(self.kind, Kind::Gateway | Kind::Certificate);
        let (mut found, mut has_page) = (Vec::new(), false);
        let has_kind = loop {
            match events.next().await {
                Some(Ok(Event::Init)) => (found, has_page) = (Vec::new(), false),
                Some(Ok(Event::InitApply(object))) => {
                    found.extend(self.judge(&object));
                    has_page = true;
                }
                Some(Ok(Event::InitDone)) => break true,
                Some(Err(watcher::Error::InitialListFailed(error))) => match &error {
                    kube::Error::Api(status) if status.code == 404 && is_custom => break false,
                    // The snapshot behind the earlier pages has expired, and the watcher starts over.
                    kube::Error::Api(status) if status.code == 410 && has_page => {}
                    _ => return Err(error),
                },
                _ => {
                    return Err(kube::Error::SerdeError(serde_json::Error::missing_field("resourceVersion")));
                }
            }
        };
        let absent = self.subjects.values().map(|subject| (subject.clone(), Verdict::NOT_FOUND));
        self.known.send_modify(|known| {
            known.verdicts.extend(absent.chain(found));
            known.outage = None;
        });
        Ok(has_kind)
    }

    /// Only a refusal counts as a failure. For all else, the next list tells how the server is.
    async fn watch(&self, events: &mut Events) -> kube::Result<()> {
        loop {
            let change = match events.next().await {
                Some(Ok(Event::Apply(object))) => self.judge(&object),
                Some(Ok(Event::Delete(object))) => {
                    self.judge(&object).map(|(subject, _)| (subject, Verdict::NOT_FOUND))
                }
                Some(Err(watcher::Error::WatchStartFailed(kube::Error::Api(status))))
                    if status.code == 403 =>
                {
                    return Err(kube::Error::Api(status));
                }
                _ => return Ok(()),
            };
            if let Some((subject, verdict)) = change {
                self.known.send_modify(|known| drop(known.verdicts.insert(subject, verdict)));
            }
        }
    }
}

/// `client`, which refuses a second watch. kube's watcher resumes a watch unseen and without a pause, so it
/// would flood a server that ends each one at once.
fn for_one_watch(client: Client) -> Client {
    let (namespace, mut has_watched) = (client.default_namespace().to_owned(), false);
    let service = tower::service_fn(move |request: Request<Body>| {
        let is_watch = request.uri().query().is_some_and(|query| query.contains("watch=true"));
        let is_second = is_watch && std::mem::replace(&mut has_watched, true);
        let client = client.clone();
        async move { if is_second { Err(refusal(StatusCode::GONE)) } else { client.send(request).await } }
    });
    Client::new(service, namespace)
}
