# Writes reference.csv from trial.csv, with mmrm. Run it in this folder.
library(mmrm)
weeks <- c(2, 4, 8, 12)
d <- reshape(read.csv("trial.csv"), paste0("y", weeks), "y", "week", "id", times = weeks, direction = "long")
d <- transform(d, id = factor(id), week = factor(week), treated = 0 + (arm == "Active"), male = 0 + (sex == "Male"))

structures <- c(
  unstructured = "us", "heterogeneous-toeplitz" = "toeph", "heterogeneous-autoregressive" = "ar1h",
  "heterogeneous-compound-symmetry" = "csh", toeplitz = "toep", autoregressive = "ar1", "compound-symmetry" = "cs"
)
fit <- function(terms, covariance, sandwich) mmrm(
  reformulate(c("0 + week + week:before + site", terms, paste0(structures[[covariance]], "(week | id)")), "y"), d,
  method = if (sandwich) "Satterthwaite" else "Kenward-Roger",
  vcov = if (sandwich) "Empirical-Bias-Reduced" else "Kenward-Roger-Linear",
  optimizer = "BFGS", optimizer_control = list(reltol = 1e-15, maxit = 5000)
)
pick <- function(model, names) as.numeric(names(coef(model)) %in% names) / length(names)
rows <- NULL
add <- function(covariance, sandwich, quantity, result) {
  rows <<- rbind(rows, data.frame(covariance, sandwich, quantity, estimate = result$est, se = result$se, df = result$df))
}
for (sandwich in c(TRUE, FALSE)) {
  for (covariance in names(structures)) {
    model <- fit("week:treated", covariance, sandwich)
    effects <- paste0("week", weeks, ":treated")
    for (k in seq_along(weeks)) add(covariance, sandwich, weeks[k], df_1d(model, pick(model, effects[k])))
    add(covariance, sandwich, "average", df_1d(model, pick(model, effects)))
  }
  d <- transform(d, in_women = treated * (1 - male), in_men = treated * male)
  model <- fit("week:male + week:in_women + week:in_men", "unstructured", sandwich)
  add("unstructured", sandwich, "Female", df_1d(model, pick(model, "week12:in_women")))
  add("unstructured", sandwich, "Male", df_1d(model, pick(model, "week12:in_men")))
}

# Kenward and Roger's F for the same effect at all sites, and the mean prediction under control.
for (name in unique(d$site)) d[[name]] <- d$treated * (d$site == name)
model <- fit("week:site + week:North + week:South + week:West", "unstructured", FALSE)
contrasts <- rbind(pick(model, "week12:South"), pick(model, "week12:West"))
test <- df_md(model, sweep(contrasts, 2, pick(model, "week12:North")))
add("unstructured", FALSE, "interaction", list(est = test$p_val, se = NA, df = NA))
model <- fit("week:treated", "unstructured", FALSE)
design <- model.matrix(~ 0 + week + week:before + site + week:treated, transform(d, treated = 0))
means <- design[d$week == 12, names(coef(model))] %*% coef(model)
add("unstructured", FALSE, "control", list(est = mean(means), se = NA, df = NA))
write.csv(rows, "reference.csv", row.names = FALSE)
