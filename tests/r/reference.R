# What R computes for the comparisons in cases.py. Writes simulated.csv, reference.csv and versions.txt.
# From the repository's root: Rscript tests/r/reference.R
suppressMessages({library(survival); library(splines)})
z <- qnorm(0.975)
rows <- list()

# `by` names what did the work in R. A function in brackets is the base of a formula written here.
emit <- function(measure, by, estimate = NA, lower = NA, upper = NA, p = NA, ...) {
  keys <- list(population = NA, analysis = NA, arm = NA, time = NA, variable = NA, level = NA, prior = NA, threshold = NA)
  rows[[length(rows) + 1]] <<- data.frame(case, measure, modifyList(keys, list(...)), estimate, lower, upper, p, by, row.names = NULL)
}
wald <- function(measure, by, b, se, back = identity, df = Inf, tested = FALSE, ...) {
  half <- qt(0.975, df) * se
  emit(measure, by, back(b), back(b - half), back(b + half), if (tested) 2 * pt(-abs(b / se), df) else NA, ...)
}

# ---- data ----
set.seed(2027)
n <- 400
sim <- data.frame(arm = sample(rep(c("Control", "Active"), c(190, 210))), age = round(rnorm(n, 60, 10)),
                  marker = round(exp(rnorm(n)), 2), sex = sample(c("Female", "Male"), n, TRUE),
                  stage = sample(c("I", "II", "III"), n, TRUE), site = sample(c("North", "South", "West"), n, TRUE),
                  adherent = sample(c("Yes", "No"), n, TRUE, c(0.8, 0.2)), years = round(runif(n, 0.5, 2), 2))
eta <- with(sim, -0.5 * (arm == "Active") + 0.04 * (age - 60) + 0.3 * log(marker) + 0.5 * (stage == "III"))
first <- cbind(runif(n, 5, 30), rexp(n, exp(eta) / 15), rexp(n, 1 / 40))
sim <- within(sim, {
  months <- floor(apply(first, 1, min))
  status <- c("Censored", "Relapse", "Death")[apply(first, 1, which.min)]
  failed <- replace(rbinom(n, 1, plogis(eta - 0.3)), sample(n, 15), NA)
  grade <- findInterval(eta + rlogis(n), c(-1.5, -0.5, 0.5, 1.5)) + 1
  before <- round(rnorm(n, 50, 8), 1)
  score <- round(0.6 * before + 4 * eta + rnorm(n, 0, 4 + 3 * (arm == "Active")), 1)
  attacks <- rnbinom(n, size = 1.5, mu = 2 * years * exp(eta))
  steady <- rbinom(n, 4, plogis(eta / 2))  # Less variable than Poisson.
  rare <- rbinom(n, 1, ifelse(arm == "Active", 0.012, 0.05))
  never <- rare * (arm == "Active")
  age[sample(n, 20)] <- NA
  stage[sample(n, 25)] <- NA
})
write.csv(sim, "tests/r/simulated.csv", row.names = FALSE, na = "", quote = FALSE)
sim$treated <- (sim$arm == "Active") + 0
colon <- subset(read.csv("src/betweenarms/demo/colon.csv", na.strings = ""), rx != "Levamisole")
colon <- transform(colon, arm = rx, treated = (rx != "Observation") + 0, time = death_time / 365.25)

# ---- terms, as formulas use them ----
gap <- function(x) if (anyNA(x)) is.na(x) + 0
filled <- function(x) replace(x, is.na(x), median(x, na.rm = TRUE))
line <- function(x) cbind(filled(x), gap(x))
levels_of <- function(x) addNA(factor(x), ifany = TRUE)
rcs <- function(x, at = filled(x), quantiles = c(0.05, 0.35, 0.65, 0.95)) {
  knots <- quantile(x, quantiles, na.rm = TRUE)
  cbind(ns(at, knots = knots[-c(1, length(knots))], Boundary.knots = range(knots)), if (missing(at)) gap(x))
}

# ---- a model is a list: how to fit it, its patients, and its covariates by column ----
tight <- glm.control(1e-13, 200)
# glm's own start ignores a large offset and can diverge from it, so a cruder fit comes first.
near <- function(f, d) {
  frame <- model.frame(f, d)
  x <- model.matrix(f, frame)
  offset <- if (is.null(model.offset(frame))) 0 else model.offset(frame)
  optim(numeric(ncol(x)), \(b) -sum(plogis((x %*% b + offset) * (2 * model.response(frame) - 1), log.p = TRUE)), method = "BFGS")$par
}
engines <- list(
  coxph = function(f, d) coxph(f, d, x = TRUE, model = TRUE, eps = 1e-11, toler.chol = 1e-13, iter.max = 100),
  glm = function(f, d) glm(f, binomial, d, start = near(f, d), control = tight),
  clm = function(f, d) ordinal::clm(f, data = d, control = list(gradTol = 1e-9)),
  lm = function(f, d) lm(f, d),
  glm.nb = function(f, d) MASS::glm.nb(f, d, control = glm.control(1e-11, 200)),
  `glm (Poisson)` = function(f, d) glm(f, poisson, d, control = tight))
model <- function(engine, outcome, data, covariates = NULL, always = NULL) {
  list(engine = engine, outcome = outcome, data = data, covariates = covariates, always = always,
       back = if (engine == "lm") identity else exp)
}
fit <- function(m, first = "treated", data = m$data, without = NULL, also = NULL) {
  terms <- c(first, also, m$covariates[!names(m$covariates) %in% without], m$always)
  suppressWarnings(engines[[m$engine]](as.formula(paste(m$outcome, "~", paste(terms, collapse = " + "))), data))
}
df_of <- function(f) if (identical(class(f), "lm")) df.residual(f) else Inf
loglik <- function(f) if (inherits(f, "coxph")) tail(f$loglik, 1) else c(logLik(f))
pulls <- function(f) {
  if (inherits(f, "coxph")) return(as.matrix(residuals(f, "dfbeta"))[, 1])
  scores <- sandwich::estfun(f)
  (scores %*% sandwich::bread(f))[, "treated"] / nrow(scores)
}
# Standard errors and degrees of freedom that do not rest on the model's variance.
robust_errors <- function(m, f, terms) {
  if (m$engine == "lm") {
    x <- model.matrix(f)[, -1]
    r <- estimatr::lm_robust(model.response(model.frame(f)) ~ x, clusters = seq_len(nrow(x)), se_type = "CR2")
    return(list(se = r$std.error[paste0("x", terms)], df = r$df[paste0("x", terms)], by = "lm_robust"))
  }
  if (m$engine == "glm.nb") return(list(se = sqrt(diag(sandwich::vcovHC(f, "HC3"))[terms]), df = df.residual(f), by = "glm.nb with vcovHC"))
  list(se = sqrt(sum(pulls(f)^2)), df = Inf, by = paste(m$engine, if (m$engine == "coxph") "(dfbeta)" else "with sandwich"))
}
effect <- function(m, measure, f = fit(m), robust = FALSE, ...) {
  e <- if (robust) robust_errors(m, f, "treated") else list(se = sqrt(vcov(f)["treated", "treated"]), df = df_of(f), by = m$engine)
  wald(measure, e$by, coef(f)[["treated"]], e$se, m$back, e$df, tested = TRUE, ...)
}
# From a penalized log-likelihood of the effect and one other parameter.
firth <- function(measure, by, penalized) {
  held <- \(b) optimize(\(other) penalized(b, other), c(-15, 5), maximum = TRUE, tol = 1e-10)$objective
  peak <- optimize(held, c(-1, 6), maximum = TRUE, tol = 1e-10)
  limit <- \(side) uniroot(\(b) 2 * (peak$objective - held(b)) - z^2, sort(peak$maximum + c(0, 6 * side)), tol = 1e-10)$root
  emit(measure, by, exp(peak$maximum), exp(limit(-1)), exp(limit(1)), pchisq(2 * (peak$objective - held(0)), 1, lower.tail = FALSE))
}
nested <- function(smaller, larger) {
  if (is.finite(df_of(larger))) return(anova(smaller, larger)[2, "Pr(>F)"])
  extra <- sum(!is.na(coef(larger))) - sum(!is.na(coef(smaller)))
  pchisq(2 * (loglik(larger) - loglik(smaller)), extra, lower.tail = FALSE)
}

# ---- subgroups ----
shrunk <- function(m, b, se, scale, variable, levels) {
  taus <- (1:300 - 0.5) / 50 * scale
  fits <- lapply(taus, function(tau) metafor::rma(b, sei = se, tau2 = tau^2, method = "REML"))
  weight <- dnorm(taus, 0, scale) * exp(sapply(fits, logLik))
  each <- lapply(fits, metafor::blup)
  for (k in seq_along(b)) {
    below <- function(x) weighted.mean(pnorm(x, sapply(each, \(e) e$pred[k]), sapply(each, \(e) e$se[k])), weight)
    q <- m$back(sapply(c(0.5, 0.025, 0.975), \(p) uniroot(\(x) below(x) - p, c(-50, 50), tol = 1e-10)$root))
    emit("shrunk_effect", "(rma, blup)", q[1], q[2], q[3], variable = variable, level = levels[k])
  }
}
by_level <- function(m, measure, variable) {
  d <- m$data[!is.na(m$data[[variable]]), ]
  levels <- sort(unique(d[[variable]]))
  d$within <- outer(d[[variable]], levels, "==") * d$treated
  own <- sprintf(if (m$engine == "coxph") "strata(%s)" else "factor(%s)", variable)
  full <- fit(m, "within", d, variable, own)
  terms <- paste0("within", seq_along(levels))
  b <- coef(full)[terms]
  se <- sqrt(diag(vcov(full)))[terms]
  wald(measure, m$engine, b, se, m$back, df_of(full), variable = variable, level = levels)
  emit("interaction", m$engine, p = nested(fit(m, "treated", d, variable, own), full), variable = variable)
  emit("common_effect", m$engine, m$back(coef(fit(m, "treated", d, variable, own))[["treated"]]), variable = variable)
  emit("variable_missing", "(table)", nrow(m$data) - nrow(d), variable = variable)
  shrunk(m, b, se, if (m$engine == "lm") sigma(fit(m)) / 4 else 0.5, variable, levels)
}
along <- function(m, variable) {
  d <- m$data[!is.na(m$data[[variable]]), ]
  d$basis <- rcs(d[[variable]])
  d$within <- cbind(1, d$basis) * d$treated
  full <- fit(m, "within", d, variable, "basis")
  terms <- startsWith(names(coef(full)), "within")
  ends <- quantile(d[[variable]], c(0.025, 0.975))
  at <- seq(ends[1], ends[2], length = 80)[c(1, 20, 40, 60, 80)]
  contrast <- cbind(1, rcs(d[[variable]], at))
  se <- sqrt(diag(contrast %*% vcov(full)[terms, terms] %*% t(contrast)))
  wald("effect_curve", paste(m$engine, "with ns"), c(contrast %*% coef(full)[terms]), se, m$back, df_of(full), variable = variable, time = at)
  emit("interaction", m$engine, p = nested(fit(m, "treated", d, variable, "basis"), full), variable = variable)
}
subgroups <- function(m, measure, factors, number) {
  for (variable in factors) by_level(m, measure, variable)
  along(m, number)
  own <- c(sprintf("levels_of(%s)", factors), sprintf("rcs(%s)", number))
  d <- m$data
  d$modifiers <- model.matrix(reformulate(own), d)[, -1]
  d$products <- d$modifiers * d$treated
  fits <- lapply(list("treated", "treated + products"), fit, m = m, data = d, without = c(factors, number), also = "modifiers")
  emit("joint_interaction", m$engine, p = nested(fits[[1]], fits[[2]]))
}

# ---- posteriors: the model is refitted with the treatment effect held in an offset ----
profile <- function(m, nodes) {
  held <- \(b) loglik(fit(m, "offset(held)", transform(m$data, held = b * treated)))
  splinefun(nodes, sapply(nodes, held), "natural")
}
posterior <- function(prior, density, log_likelihood, span, by, back = exp, beyond = NULL, margin = NULL, mean = FALSE,
                      sides = c("benefit", "harm")) {
  x <- seq(span[1], span[2], length = 40001)
  mass <- density(x) * exp(log_likelihood(x) - max(log_likelihood(x)))
  cdf <- (cumsum(mass) - mass / 2) / sum(mass)
  below <- approxfun(back(x), cdf, rule = 2)
  q <- back(approx(cdf, x, c(0.5, 0.025, 0.975), ties = "ordered")$y)
  emit("posterior", by, q[1], q[2], q[3], prior = prior)
  emit(paste0("probability_", sides), by, c(below(back(0)), 1 - below(back(0))), prior = prior)
  if (back(0) == 1) emit("probability_similar", by, below(1.25) - below(0.8), prior = prior)
  if (length(beyond)) emit("probability_beyond", by, below(beyond), prior = prior, threshold = beyond)
  if (length(margin)) emit("probability_non_inferior", by, below(margin), prior = prior)
  if (mean) emit("posterior_mean", by, weighted.mean(back(x), mass), prior = prior)
}
priors <- list(flat = function(x) 1, skeptical = function(x) dnorm(x, 0, log(2) / z))
posteriors <- function(m, span = c(-2, 1), names = c("skeptical", "flat"), ...) {
  log_likelihood <- profile(m, seq(span[1], span[2], length = 61))
  for (name in names) posterior(name, priors[[name]], log_likelihood, span, sprintf("(%s)", m$engine), ...)
}

# ---- what every type has ----
counts <- function(d, outcome, events = NULL, ...) {
  for (arm in unique(d$arm)) {
    own <- d$arm == arm
    emit("patients", "(table)", sum(own & !is.na(outcome)), arm = arm, ...)
    if (length(events)) emit("events", "(table)", sum(events[own], na.rm = TRUE), arm = arm, ...)
    if (!...length()) emit("missing", "(table)", sum(own & is.na(outcome)), arm = arm)
  }
}
analyse <- function(m, measure, factors, number, residuals) {
  adjusted <- paste0("adjusted_", measure)
  f <- fit(m)
  effect(m, measure, fit(m, without = names(m$covariates)))
  effect(m, adjusted, f)
  subgroups(m, adjusted, factors, number)
  b <- coef(f)[["treated"]]
  se <- sqrt(vcov(f)["treated", "treated"])
  limits <- m$back(b + c(-z, z) * se)
  if (m$engine != "lm") emit("indifference_zone", sprintf("(%s)", m$engine), NA, limits[1] * 0.8, limits[2] * 1.25)
  sd <- uniroot(\(s) abs(b) * s / sqrt(s^2 + se^2) / se - z, c(1e-6, 100), tol = 1e-12)$root
  emit("overturning_prior", "(uniroot)", NA, m$back(-z * sd), m$back(z * sd))
  emit("influence", if (m$engine == "coxph") "residuals.coxph" else "estfun", sd(pulls(f)), min(pulls(f)), max(pulls(f)))
  r <- residuals(f)
  emit("residuals", sprintf("(%s)", m$engine), sd(r), min(r), max(r))
  primary <- case
  case <<- paste(case, "sandwich")
  effect(m, adjusted, f, robust = TRUE)
  if (m$engine %in% c("lm", "glm.nb")) {
    d <- transform(m$data, female = treated * (sex == "Female"), male = treated * (sex == "Male"))
    each <- fit(m, "female + male + sex", d)
    e <- robust_errors(m, each, c("female", "male"))
    wald(adjusted, e$by, coef(each)[c("female", "male")], e$se, m$back, e$df, variable = "sex", level = c("Female", "Male"))
    gap <- fit(m, "treated + male + sex", d)
    e <- robust_errors(m, gap, "male")
    emit("interaction", e$by, p = 2 * pt(-abs(coef(gap)[["male"]] / e$se), e$df), variable = "sex")
  }
  case <<- primary
}

# ---- time to an event ----
two_curves <- function(name, by, value, se, arms, times) {
  for (k in 1:2) emit(name, by, value[, k], arm = arms[k], time = times)
  wald(paste0(name, "_difference"), by, value[, 2] - value[, 1], sqrt(rowSums(se^2)), time = times)
}
band <- function(value, se, times) {
  half <- z * sqrt(rowSums(se^2)) / 2
  emit("band", "(survfit)", NA, rowMeans(value) - half, rowMeans(value) + half, time = times)
}

case <- "survival"
arms <- c("Observation", "Levamisole+5-FU")
m <- model("coxph", "Surv(time, death_status)", colon,
           c(age = "rcs(age)", sex = "sex", nodes = "line(nodes)", differ = "levels_of(differ)", surg = "strata(surg)"))
counts(colon, colon$time, colon$death_status)
analyse(m, "hazard_ratio", c("sex", "differ", "obstruct"), "age", \(f) residuals(f, "deviance"))
posteriors(m, beyond = 0.8)
km <- survfit(Surv(time, death_status) ~ treated, colon, conf.type = "log-log")
times <- c(1, 3, 5)
at <- lapply(summary(km, times)[c("surv", "std.err", "n.risk", "lower", "upper")], matrix, ncol = 2)
two_curves("survival", "survfit", at$surv, at$std.err, arms, times)
band(at$surv, at$std.err, times)
for (k in 1:2) emit("at_risk", "survfit", at$n.risk[, k], arm = arms[k], time = times)
for (k in 1:2) emit("arm_interval", "survfit", NA, at$lower[, k], at$upper[, k], arm = arms[k], time = times)
table <- summary(km, rmean = 5)$table
two_curves("restricted_mean", "survfit", t(table[, "rmean"]), t(table[, "se(rmean)"]), arms, 5)
emit("median", "survfit", table[, "median"], arm = arms)
emit("median_follow_up", "survfit", summary(survfit(Surv(time, 1 - death_status) ~ treated, colon))$table[, "median"], arm = arms)
emit("curves_end", "(survfit)", min(sapply(1:2, \(k) max(km[k]$time[km[k]$n.risk >= km[k]$n / 10]))))
test <- function(measure, by, chisq, ...) emit(measure, by, chisq, p = pchisq(chisq, 1, lower.tail = FALSE), ...)
test("log_rank", "survdiff", survdiff(Surv(time, death_status) ~ treated + strata(surg), colon)$chisq)
emit("proportional_hazards", "cox.zph", p = cox.zph(fit(m), "km")$table["treated", "p"])
plain <- transform(colon, basis = I(rcs(age)), count = I(line(nodes)), grade = levels_of(differ))
f <- coxph(Surv(time, death_status) ~ treated + basis + sex + count + grade + strata(surg), plain, eps = 1e-10)
risk <- sapply(0:1, \(a) 1 - summary(survfit(f, transform(plain, treated = a), se.fit = FALSE), 5)$surv)
emit("mean_individual_benefit", "survfit.coxph", mean(risk[, 1] - risk[, 2]), time = 5)
emit("median_individual_benefit", "survfit.coxph", median(risk[, 1] - risk[, 2]), time = 5)

case <- "weighted"  # Whole months, so that ties are heavy and some events fall at time 0.
d <- transform(sim, event = status != "Censored")
test("weighted_log_rank", "survdiff", survdiff(Surv(months, event) ~ treated, d, rho = 1)$chisq, level = "Fleming-Harrington 1, 0")
pooled <- survfit(Surv(months, event) ~ 1, d)
active <- summary(survfit(Surv(months, event) ~ 1, subset(d, treated == 1)), pooled$time, extend = TRUE)
share <- active$n.risk / pooled$n.risk
variance <- with(pooled, n.event * share * (1 - share) * (n.risk - n.event) / pmax(n.risk - 1, 1))
weights <- with(pooled, list(Wilcoxon = n.risk, `Tarone-Ware` = sqrt(n.risk), Peto = cumprod(1 - n.event / (n.risk + 1)),
                             `Fleming-Harrington 0, 1` = 1 - c(1, head(surv, -1))))
for (name in names(weights)) {
  w <- weights[[name]]
  test("weighted_log_rank", "(survfit)", sum(w * (active$n.event - pooled$n.event * share))^2 / sum(w^2 * variance), level = name)
}
effect(model("coxph", "Surv(months, event)", d), "hazard_ratio")
errors <- lapply(0:1, \(a) summary(survfit(Surv(months, event) ~ 1, subset(d, treated == a)), 0:15))
covariance <- Reduce(`+`, lapply(errors, \(s) outer(s$surv, s$surv) * outer((s$std.err / s$surv)^2, (s$std.err / s$surv)^2, pmin)))
emit("simultaneous_critical", "qmvnorm", mvtnorm::qmvnorm(0.95, tail = "both.tails", corr = cov2cor(covariance))$quantile, time = 15)

case <- "competing"
arms <- c("Control", "Active")
m <- model("coxph", "Surv(months, status == 'Relapse')", sim, c(age = "line(age)", site = "strata(site)"))
effect(m, "adjusted_hazard_ratio")
emit("proportional_hazards", "cox.zph", p = cox.zph(fit(m), "km")$table["treated", "p"])
effect(modifyList(m, list(outcome = "Surv(months, status == 'Death')")), "adjusted_competing_hazard_ratio")
weighted <- finegray(Surv(months + 1, factor(status, c("Censored", "Relapse", "Death"))) ~ ., transform(sim, id = 1:n, age = I(line(age))), na.action = na.pass)
f <- coxph(Surv(fgstart, fgstop, fgstatus) ~ treated + age + strata(site), weighted, weights = fgwt, cluster = id, eps = 1e-11, toler.chol = 1e-13)
wald("adjusted_subdistribution_hazard_ratio", "finegray", coef(f)[["treated"]], sqrt(vcov(f)[1, 1]), exp, tested = TRUE)
posterior("flat", priors$flat, profile(m, seq(-2, 1, length = 61)), c(-2, 1), "(coxph)", sides = c("lower", "higher"))
emit("competing_events", "(table)", tapply(sim$status == "Death", sim$treated, sum), arm = arms)
times <- c(6, 12, 24)
aj <- lapply(0:1, \(a) survfit(Surv(months + 1, factor(status, c("Censored", "Relapse", "Death"))) ~ 1, subset(sim, treated == a), influence = TRUE))
value <- sapply(aj, \(f) summary(f, times + 1)$pstate[, 2])
se <- sapply(aj, \(f) summary(f, times + 1)$std.err[, 2])
two_curves("incidence", "survfit", value, se, arms, times)
band(value, se, times)
lost <- sapply(aj, function(f) {
  widths <- diff(pmin(c(f$time - 1, Inf), 20))
  steps <- tail(seq_len(dim(f$influence.pstate)[2]), length(widths))
  c(sum(f$pstate[, 2] * widths), sqrt(sum((f$influence.pstate[, steps, 2] %*% widths)^2)))
})
two_curves("time_lost", "(survfit)", t(lost[1, ]), t(lost[2, ]), arms, 20)

# ---- binary ----
covariates <- c(age = "line(age)", marker = "rcs(marker, quantiles = c(0.1, 0.5, 0.9))", stage = "levels_of(stage)", site = "site")
two_by_two <- function(events, total) {
  risk <- events / total
  wilson <- sapply(1:2, \(k) prop.test(events[k], total[k], correct = FALSE)$conf.int)
  reach <- sqrt((wilson[, 2] - risk[2])^2 + (wilson[2:1, 1] - risk[1])^2)
  emit("risk", "(table)", risk, arm = arms)
  emit("risk_difference", "(prop.test)", diff(risk), diff(risk) - reach[1], diff(risk) + reach[2])
  ratio <- metafor::escalc("RR", ai = events[2], n1i = total[2], ci = events[1], n2i = total[1])
  wald("risk_ratio", "escalc", c(ratio$yi), sqrt(ratio$vi), exp, tested = TRUE)
  diff(risk) + c(0, -1, 1) * c(0, reach)
}

case <- "binary"
d <- subset(sim, !is.na(failed))
m <- model("glm", "failed", d, covariates)
counts(sim, sim$failed, sim$failed)
analyse(m, "odds_ratio", c("sex", "stage"), "age", \(f) residuals(f, "response"))
posteriors(m, c(-3, 1))
limits <- two_by_two(tapply(d$failed, d$treated, sum), tapply(d$failed, d$treated, length))
f <- fit(m)
risk <- sapply(0:1, \(a) plogis(predict(f) + coef(f)[["treated"]] * (a - d$treated)))
augmented <- risk + cbind(1 - d$treated, d$treated) %*% diag(1 / c(1 - mean(d$treated), mean(d$treated))) * (d$failed - risk)
gain <- risk[, 2] - risk[, 1]
emit("standardized_risk", "(glm)", colMeans(risk), arm = arms)
wald("standardized_risk_difference", "(glm)", mean(gain), sd(augmented[, 2] - augmented[, 1]) / sqrt(df.residual(f)), df = df.residual(f))
emit("median_individual_risk_difference", "(glm)", median(gain))
emit(c("mean_individual_benefit", "median_individual_benefit"), "(glm)", -c(mean(gain), median(gain)))

case <- "margin"
emit("non_inferiority", "(prop.test)", limits[1], limits[2], limits[3])
adherent <- subset(d, adherent == "Yes")
counts(adherent, adherent$failed, adherent$failed, population = "Adherent")
effect(m, "adjusted_odds_ratio", fit(m, data = adherent), population = "Adherent")
effect(m, "adjusted_odds_ratio", fit(m, data = adherent), analysis = "Adherent")
effect(m, "odds_ratio", fit(m, without = names(covariates)), analysis = "Unadjusted")
effect(m, "adjusted_odds_ratio", fit(m, without = names(covariates), also = c("levels_of(age >= 65)", "site")), analysis = "Age group")
for (best in 0:1) {
  filled_in <- transform(sim, failed = ifelse(is.na(failed), treated != best, failed))
  name <- sprintf("Missing outcomes, %s case for treatment", c("worst", "best")[best + 1])
  effect(m, "adjusted_odds_ratio", fit(m, data = filled_in), analysis = name)
}

case <- "few events"
m <- model("glm", "rare", sim, c(sex = "sex"))
effect(m, "adjusted_odds_ratio")
posteriors(m, c(-9, 3))

case <- "no events in control"
posteriors(model("glm", "never", sim, c(sex = "sex")), c(-3, 3), "skeptical")
f <- logistf::logistf(never ~ treated + sex, sim, control = logistf::logistf.control(xconv = 1e-10, gconv = 1e-10, maxit = 200),
                      plcontrol = logistf::logistpl.control(xconv = 1e-10, lconv = 1e-10, maxit = 500))
emit("adjusted_odds_ratio", "logistf", exp(coef(f)[[2]]), exp(f$ci.lower[[2]]), exp(f$ci.upper[[2]]), f$prob[[2]])

case <- "no deaths in control"
firth("adjusted_hazard_ratio", "(coxph)", function(b, other) {
  f <- coxph(Surv(months, never) ~ treated + sex, sim, init = c(b, (other + 5) / 4), iter.max = 0)
  f$loglik[1] - c(determinant(f$var)$modulus) / 2
})

case <- "no attacks in control"  # These counts vary less than Poisson's, which is then the model.
firth("rate_ratio", "(dpois)", function(b, other) {
  mean <- exp(other + b * sim$treated)
  sum(dpois(sim$never, mean, log = TRUE)) + sum(log(tapply(mean, sim$treated, sum))) / 2
})

case <- "published"
invisible(two_by_two(c(57, 44), c(125, 124)))
odds <- metafor::escalc("OR", ai = 44, n1i = 124, ci = 57, n2i = 125)
wald("odds_ratio", "escalc", c(odds$yi), sqrt(odds$vi), exp, tested = TRUE)
cochrane <- \(x) c(sapply(c(0.61, 1.42, 2.16, 5.64) * sqrt(odds$vi), dnorm, x = x, mean = 0) %*% c(0.32, 0.31, 0.3, 0.07))
normal <- \(x) dnorm(x, odds$yi, sqrt(odds$vi), log = TRUE)
posterior("winners-curse", cochrane, normal, c(-3, 2), "(dnorm)", margin = 1.1, mean = TRUE)

# ---- ordinal ----
case <- "ordinal"
m <- model("clm", "factor(grade)", sim, covariates)
counts(sim, sim$grade)
analyse(m, "odds_ratio", c("sex", "stage"), "age", \(f) with(predict(f, type = "cum.prob"), cprob2 - (1 - cprob1)))
posteriors(m, c(-2.5, 1))
for (k in 1:2) emit("proportion", "(table)", c(prop.table(table(sim$treated, sim$grade), 1)[k, ]), arm = arms[k], level = 1:5)
roc <- pROC::roc(sim$treated, sim$grade, levels = 0:1, direction = "<")
area <- c(roc$auc)
wald("concordance", "pROC", qlogis(area), sqrt(pROC::var(roc, method = "delong")) / area / (1 - area), plogis)
cuts <- lapply(1:4, \(k) fit(model("glm", sprintf("grade > %d", k), sim, covariates)))
b <- sapply(cuts, \(f) coef(f)[["treated"]])
wald("odds_ratio_at_cut", "glm", b, sapply(cuts, \(f) sqrt(vcov(f)["treated", "treated"])), exp, level = paste("Above", 1:4))
gaps <- diff(b)
covariance <- tcrossprod(diff(t(sapply(cuts, pulls))))
emit("proportional_odds", "(glm, estfun)", p = pchisq(c(gaps %*% solve(covariance, gaps)), 3, lower.tail = FALSE))

# ---- continuous ----
case <- "continuous"
m <- model("lm", "score", sim, c(before = "before", covariates))
counts(sim, sim$score)
analyse(m, "mean_difference", c("sex", "stage"), "age", \(f) residuals(f) / sqrt(mean(residuals(f)^2)))
emit("mean", "(table)", tapply(sim$score, sim$treated, mean), arm = arms)
emit("sd", "(table)", tapply(sim$score, sim$treated, sd), arm = arms)
f <- fit(m)
emit("adjusted_mean", "(lm)", sapply(0:1, \(a) mean(fitted(f) + coef(f)[["treated"]] * (a - sim$treated))), arm = arms)
student <- \(x) dt((x - coef(f)[["treated"]]) / sqrt(vcov(f)["treated", "treated"]), df.residual(f), log = TRUE)
posterior("flat", priors$flat, student, c(-9, 5), "(lm, dt)", identity)
posterior("Small", \(x) dnorm(x, 0, 1), student, c(-9, 5), "(lm, dt)", identity)

# ---- counts ----
case <- "count"
m <- model("glm.nb", "attacks", sim, covariates, always = "offset(log(years))")
counts(sim, sim$attacks, sim$attacks)
analyse(m, "rate_ratio", c("sex", "stage"), "age", \(f) residuals(f, "pearson"))
posteriors(m, c(-1.6, 0.4))
rates <- sapply(0:1, function(a) {
  f <- glm(attacks ~ offset(log(years)), poisson, subset(sim, treated == a), control = tight)
  exp(coef(f)) * c(1, sqrt(sandwich::vcovHC(f, "HC1")))
})
emit("rate", "glm", rates[1, ], arm = arms)
wald("rate_difference", "glm with sandwich", diff(rates[1, ]), sqrt(sum(rates[2, ]^2)))

case <- "underdispersed"
m <- model("glm (Poisson)", "steady", sim, c(age = "line(age)"))
effect(m, "adjusted_rate_ratio")
by_level(m, "adjusted_rate_ratio", "stage")

write.csv(do.call(rbind, rows), "tests/r/reference.csv", row.names = FALSE, na = "")
used <- c("survival", "MASS", "ordinal", "sandwich", "estimatr", "logistf", "metafor", "pROC", "mvtnorm")
writeLines(c(paste("R", getRversion()), paste(used, sapply(used, \(p) packageDescription(p)$Version))), "tests/r/versions.txt")
