//! Which of a provider's resources a Pulumi token stands for.

use crate::audit::Resource;

/// Without the provider's metadata, it goes by names: `aws:s3/bucket:Bucket` is `aws_s3_bucket`, or failing that the
/// one resource whose name ends in `bucket`.
pub fn resource_for<'a>(token: &str, resources: &'a [Resource]) -> Option<&'a Resource> {
    if resources.iter().any(|resource| resource.token.is_some()) {
        return resources.iter().find(|resource| resource.token.as_deref() == Some(token));
    }
    let letters = |text: &str| text.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase();
    let [package, module, name] = token.splitn(3, ':').collect::<Vec<_>>().try_into().ok()?;
    let (module, name) = (letters(module.split('/').next()?), letters(name));
    let own_name = |resource: &Resource| {
        let (provider, own) = resource.name.split(' ').next()?.split_once('_')?;
        // Pulumi calls azurerm `azure`, and google `gcp`.
        (provider.starts_with(package) || (provider, package) == ("google", "gcp")).then(|| letters(own))
    };
    let only = |test: &dyn Fn(&str) -> bool| {
        let mut fitting = resources.iter().filter(|resource| own_name(resource).is_some_and(|own| test(&own)));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    only(&|own| own == module.clone() + &name)
        .or_else(|| only(&|own| own == name))
        .or_else(|| only(&|own| own.ends_with(&name)))
}
