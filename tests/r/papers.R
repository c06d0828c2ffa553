# What R computes for test_papers.py, on the patients of simulated.csv. Writes papers.csv.
# From the repository's root: Rscript tests/r/papers.R
suppressMessages({library(survival); library(metafor); library(sandwich)})
d <- read.csv("tests/r/simulated.csv", na.strings = "")
d$a <- (d$arm == "Active") + 0
d$dose <- ifelse(d$a == 0, "None", ifelse(seq_len(nrow(d)) %% 2 == 0, "High", "Low"))
d$dose <- factor(d$dose, c("None", "High", "Low"))
d$mg <- c(0, 30, 10)[d$dose]
d$relapse <- d$status == "Relapse"
rows <- list()
emit <- function(case, measure, values = NA, p = NA, ...) {
  keys <- modifyList(list(arm = NA, time = NA, variable = NA, level = NA), list(...))
  rows[[length(rows) + 1]] <<- data.frame(case, measure, keys, estimate = values[1], lower = values[2], upper = values[3], p, row.names = NULL)
}
wald <- function(b, se, df = Inf) unname(b + c(0, -1, 1) * qt(0.975, df) * se)
term <- function(fit, name, df = Inf) wald(coef(fit)[name], sqrt(vcov(fit)[name, name]), df)

# ---- binary ----
b <- d[!is.na(d$failed), ]
emit("tests", "fisher", p = fisher.test(b$a, b$failed)$p.value)
emit("tests", "chi_square", p = chisq.test(b$a, b$failed, correct = FALSE)$p.value)
emit("tests", "cmh", p = mantelhaen.test(b$a, b$failed, b$site, correct = FALSE)$p.value)
x <- tapply(b$failed, list(b$site, b$a), sum); n <- unclass(table(b$site, b$a))
for (m in c("OR", "RR", "RD")) {
  fit <- rma.mh(ai = x[, 2], n1i = n[, 2], ci = x[, 1], n2i = n[, 1], measure = m)
  name <- c(OR = "odds_ratio", RR = "risk_ratio", RD = "risk_difference")[m]
  emit("tests", paste0("mantel_haenszel_", name), (if (m == "RD") identity else exp)(wald(c(fit$b), fit$se)))
}
# The constrained risks are found by search here, and not from the cubic.
w <- n[, 1] * n[, 2] / rowSums(n); w <- w / sum(w); gap <- sum(w * (x[, 2] / n[, 2] - x[, 1] / n[, 1]))
score <- function(delta) (gap - delta) / sqrt(sum(w^2 * sapply(seq_along(w), function(s) {
  p <- optimize(function(p) sum(dbinom(x[s, ], n[s, ], p + c(0, delta), log = TRUE)), c(max(0, -delta), min(1, 1 - delta)), maximum = TRUE, tol = 1e-12)$maximum + c(0, delta)
  sum(p * (1 - p) / n[s, ]) * sum(n[s, ]) / (sum(n[s, ]) - 1)
})))
limits <- sapply(qnorm(c(0.975, 0.025)), function(z) uniroot(function(delta) score(delta) - z, c(-0.9, 0.9), tol = 1e-12)$root)
emit("tests", "miettinen_nurminen_risk_difference", c(gap, limits), 2 * pnorm(-abs(score(0))))
exact <- binom.test(sum(x[, 2]), sum(n[, 2]))
emit("tests", "risk", c(exact$estimate, exact$conf.int), arm = "Active")

standardized <- function(fit, column, arms, among, ratio) {
  pulls <- sapply(arms, function(arm) {
    given <- b[[column]][among] == arm; as_if <- b; as_if[[column]][] <- arm
    risk <- predict(fit, as_if, type = "response")[among]
    risk + given / mean(given) * (b$failed[among] - risk)
  })
  risk <- colMeans(pulls); pulls <- sweep(pulls, 2, risk)
  if (ratio) pulls <- sweep(pulls, 2, risk, "/")
  se <- sqrt(sum((pulls[, 2] - pulls[, 1])^2) / sum(among)^2 * nrow(b)^2 / (nrow(b) - 1) / fit$df.residual)
  if (ratio) exp(wald(diff(log(risk)), se, fit$df.residual)) else wald(diff(risk), se, fit$df.residual)
}
all <- rep(TRUE, nrow(b))
for (ratio in c(TRUE, FALSE)) {
  case <- if (ratio) "risk_ratio" else "risk_difference"; name <- paste0("standardized_", case)
  fit <- glm(failed ~ a + before, binomial, b)
  emit(case, name, standardized(fit, "a", 0:1, all, ratio))
  emit(case, "adjusted_odds_ratio", exp(term(fit, "a")))
  for (level in unique(b$site))
    emit(case, name, standardized(glm(failed ~ a * site + before, binomial, b), "a", 0:1, b$site == level, ratio), variable = "site", level = level)
}
crude <- glm(failed ~ 0 + site + site:a, poisson, b, control = list(epsilon = 1e-13)); robust <- vcovHC(crude, "HC0")
slopes <- grep(":a", names(coef(crude))); gaps <- diff(diag(length(slopes)))
for (k in slopes) emit("crude_ratio", "risk_ratio", exp(wald(coef(crude)[k], sqrt(robust[k, k]))), variable = "site", level = gsub("site|:a", "", names(coef(crude))[k]))
apart <- gaps %*% coef(crude)[slopes]
emit("crude_ratio", "interaction", p = pchisq(c(t(apart) %*% solve(gaps %*% robust[slopes, slopes] %*% t(gaps), apart)), nrow(gaps), lower.tail = FALSE), variable = "site")

# ---- time to an event ----
s <- d[!is.na(d$status) & !is.na(d$months), ]
curve <- survfit(Surv(months, status != "Censored") ~ 1, s[s$a == 0, ], conf.type = "log-log")
emit("limits", "median", unlist(quantile(curve, 0.5)), arm = "Control")
emit("limits", "survival", unlist(summary(curve, times = 12)[c("surv", "lower", "upper")]), arm = "Control", time = 12)
rate <- with(s[s$a == 0, ], poisson.test(sum(status != "Censored"), sum(months) / 1200))
emit("limits", "event_rate", c(rate$estimate, rate$conf.int), arm = "Control")
parts <- survSplit(Surv(months, status != "Censored") ~ a + before, transform(s, months = months + 1), cut = c(7, 13), episode = "period")
for (k in 1:3) emit("limits", "period_hazard_ratio", exp(term(coxph(Surv(months, event) ~ a + before, parts[parts$period == k, ]), "a")), time = c(0, 6, 12)[k])
emit("fine_gray", "subdistribution_hazard_ratio", exp(coef(coxph(Surv(fgstart, fgstop, fgstatus) ~ a, finegray(Surv(months + 1, factor(status, c("Censored", "Relapse", "Death"))) ~ a, s), weights = fgwt))))
emit("fine_gray", "hazard_ratio", exp(term(coxph(Surv(months, relapse) ~ a, s), "a")))
emit("fine_gray", "log_rank", survdiff(Surv(months, relapse) ~ a, s)$chisq)

# ---- continuous ----
m <- d[!is.na(d$years) & d$before >= 45 & d$before < 60, ]
fit <- lm(log(years) ~ a + log(before), m)
emit("log", "adjusted_geometric_mean_ratio", exp(term(fit, "a", fit$df.residual)))
emit("log", "adjusted_geometric_mean", exp(mean(predict(fit, transform(m, a = 1)))), arm = "Active")
emit("log", "geometric_mean", exp(unlist(t.test(log(m$years[m$a == 1]))[c("estimate", "conf.int")])), arm = "Active")

# ---- one model of all arms, in which the treatment is Low ----
m <- d[!is.na(d$score), ]
fit <- lm(score ~ dose + before, m)
emit("all_means", "adjusted_mean_difference", term(fit, "doseLow", fit$df.residual))
emit("all_means", "adjusted_mean", mean(predict(fit, transform(m, dose = "Low"))), arm = "Low")
emit("all_means", "treatment_contrast", term(lm(score ~ relevel(dose, "High") + before, m), 'relevel(dose, "High")Low', fit$df.residual), level = "High")
emit("all_means", "global_test", p = drop1(fit, test = "F")["dose", "Pr(>F)"])
emit("all_means", "dose_trend", p = coef(summary(lm(score ~ mg + before, m)))["mg", 4])
fit <- lm(score ~ dose * site + before, transform(m, site = relevel(factor(site), "North")))
emit("all_means", "adjusted_mean_difference", term(fit, "doseLow", fit$df.residual), variable = "site", level = "North")
fit <- coxph(Surv(months, relapse) ~ dose, s)
emit("all_hazards", "hazard_ratio", exp(term(fit, "doseLow")))
emit("all_hazards", "global_test", p = summary(fit)$logtest["pvalue"])
fit <- glm(failed ~ dose + before, binomial, b)
emit("all_risks", "standardized_risk_ratio", standardized(fit, "dose", c("None", "Low"), all, TRUE))
emit("all_risks", "standardized_risk_difference", standardized(fit, "dose", c("None", "Low"), all, FALSE))
emit("all_risks", "treatment_contrast", standardized(fit, "dose", c("High", "Low"), all, TRUE), level = "High")
emit("all_risks", "global_test", p = drop1(fit, test = "LRT")["dose", "Pr(>Chi)"])

write.csv(do.call(rbind, rows), "tests/r/papers.csv", row.names = FALSE, na = "")
