//! The `data` of a bundle's ConfigMap: which files it has, and what they are called.

use super::distribution::Distribution;
use super::environment::{Environment, File, Named, ScriptRequest};
use super::{ENTRYPOINT, program, text};
use crate::error::{Locate, quote};
use crate::{Error, ErrorCode, Result};

/// Kubernetes's limit.
const LONGEST_KEY: usize = 253;
/// The source of a file that we write, where an error names the argument of any other.
const GENERATED: &str = "the bundle itself";

/// Every file of the bundle, by its key.
pub fn bundle_data(mut args: ScriptRequest) -> Result<Named<String>> {
    let Environment { distribution, system, setup_scripts, cleanup_scripts, files, .. } =
        Environment::take(&mut args)?;
    let mut programs = args.programs.unwrap_or_default();
    let has_programs = files.values().any(|file| matches!(file, File::Program(_)));

    let mut data = Data::default();
    for (name, file) in files {
        let text = match file {
            File::Text(text) => Some(text),
            File::Program(_) => programs.swap_remove(&name),
        };
        let text =
            text.ok_or_else(|| Error::expected("the text of the function").at(&name).at("programs"))?;
        data.add("files", name, text)?;
    }

    let pre_install = format!("{}.preInstallScripts", distribution.key());
    let mut setup = Vec::new();
    setup.extend(data.add_installer(
        "pre-install-packages.sh",
        distribution,
        &system.pre_install_packages,
    )?);
    setup.extend(data.add_scripts(&pre_install, "pre-install", system.pre_install_scripts)?);
    setup.extend(data.add_installer("install-packages.sh", distribution, &system.packages)?);
    setup.extend(data.add_scripts("setupScripts", "setup", setup_scripts)?);
    if has_programs {
        let manifest = program::package_json(args.package_json.as_deref())?;
        data.add(GENERATED, "package.json".to_owned(), manifest)?;
        setup.push(data.add(
            GENERATED,
            "setup-resolve-dependencies.sh".to_owned(),
            text::dependency_resolver(),
        )?);
    }
    let cleanup = data.add_scripts("cleanupScripts", "cleanup", cleanup_scripts)?;
    data.add(GENERATED, ENTRYPOINT.to_owned(), text::entrypoint(&setup, &cleanup))?;
    Ok(data.texts)
}

#[derive(Default)]
struct Data {
    texts: Named<String>,
    sources: Named<String>,
}

impl Data {
    /// Adds a file that comes from the argument `source`, and gives its key back.
    fn add(&mut self, source: &str, key: String, text: String) -> Result<String> {
        check_key(&key).at(source)?;
        if let Some(first) = self.sources.insert(key.clone(), source.to_owned()) {
            let (own, other) =
                if first == GENERATED { (source, GENERATED) } else { (first.as_str(), source) };
            let message = format!("the file {} also comes from {other}; rename this one", quote(&key));
            return Err(ErrorCode::InvalidArgument.error(message).at(own));
        }
        self.texts.insert(key.clone(), text);
        Ok(key)
    }

    fn add_scripts(&mut self, source: &str, stage: &str, scripts: Named<String>) -> Result<Vec<String>> {
        scripts.into_iter().map(|(name, text)| self.add(source, format!("{stage}-{name}"), text)).collect()
    }

    fn add_installer(
        &mut self,
        key: &str,
        distribution: Distribution,
        packages: &[String],
    ) -> Result<Option<String>> {
        if packages.is_empty() {
            return Ok(None);
        }
        self.add(GENERATED, key.to_owned(), text::installer(distribution, packages)).map(Some)
    }
}

/// Kubernetes's rule for the key of a ConfigMap.
fn check_key(key: &str) -> Result<()> {
    let fix = if key.is_empty() || !key.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c)) {
        "use only letters, digits, -, . and _".to_owned()
    } else if key == "." || key.starts_with("..") {
        "use a name that is not a dot, and does not start with two".to_owned()
    } else if key.len() > LONGEST_KEY {
        format!("use at most {LONGEST_KEY} characters")
    } else {
        return Ok(());
    };
    Err(ErrorCode::InvalidArgument.error(format!("{} cannot name a file of a ConfigMap; {fix}", quote(key))))
}
