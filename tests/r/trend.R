# What R computes for test_trend.py. Writes trend.csv.
# From the repository's root: Rscript tests/r/trend.R
library(survival)
d <- subset(read.csv("tests/r/simulated.csv"), !is.na(age))
d$treated <- as.numeric(d$arm == "Active")
d$band <- cut(d$age, c(-Inf, 50, 60, 70, Inf))  # R's intervals are closed on the right.
d$step <- as.integer(d$band)
likelihood_ratio <- function(flat, sloped) pchisq(2 * as.numeric(logLik(sloped) - logLik(flat)), 1, lower.tail = FALSE)
row <- function(case, p, fit, back = exp, df = Inf) {
  last <- tail(which(grepl("treated", names(coef(fit)))), 1)
  limits <- coef(fit)[last] + c(-1, 1) * qt(0.995, df) * sqrt(vcov(fit)[last, last])
  data.frame(case, p, lower = back(limits[1]), upper = back(limits[2]))
}
logistic <- function(formula) glm(formula, binomial, d, control = list(epsilon = 1e-12))
linear <- lm(score ~ band + band:treated, d)
# Without covariates, each level's risk ratio is that of a log-binomial model.
log_binomial <- glm(failed ~ band + band:treated, binomial("log"), d, start = c(-1, rep(0, 7)), control = list(epsilon = 1e-14))
by_level <- summary(log_binomial)$coefficients[5:8, ]
slope <- summary(glm(by_level[, 1] ~ I(1:4), weights = 1 / by_level[, 2]^2), dispersion = 1)
write.csv(rbind(
  row("risk_ratio", slope$coefficients[2, 4], log_binomial),
  row("binary", likelihood_ratio(logistic(failed ~ sex + band + treated), logistic(failed ~ sex + band + treated + treated:step)),
      logistic(failed ~ sex + band + band:treated)),
  row("survival", likelihood_ratio(coxph(Surv(months, status == "Death") ~ treated + strata(band), d),
                                   coxph(Surv(months, status == "Death") ~ treated + I(treated * step) + strata(band), d)),
      coxph(Surv(months, status == "Death") ~ I(treated * model.matrix(~ band - 1, d)) + strata(band), d)),
  row("continuous", anova(lm(score ~ band + treated, d), lm(score ~ band + treated + treated:step, d))[2, "Pr(>F)"],
      linear, identity, linear$df.residual)
), "tests/r/trend.csv", row.names = FALSE)
