mod add_ons;
mod clusters;
mod issuers;
mod resolver;
