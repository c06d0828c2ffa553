# Writes reference.csv from trial.csv, which is simulate.admissions(). Run it in this folder.
library(survival)
d <- read.csv("trial.csv")
d$active <- as.numeric(d$arm == "Active")
d$admitted <- d$status == "admitted"
d <- d[order(d$id, d$months, !d$admitted), ]
d$from <- ave(d$months, d$id, FUN = function(t) c(0, head(t, -1)))
spells <- d[d$months > d$from, ]

ratio <- function(name, terms, term = 1) {
  m <- coxph(reformulate(terms, "Surv(from, months, admitted)"), spells, cluster = id)
  data.frame(name, estimate = unname(coef(m)[term]), se = sqrt(vcov(m)[term, term]))
}
by_region <- c("I(active * (region == 'North'))", "I(active * (region == 'South'))", "strata(region)")

# Ghosh and Lin's mean under case weights. Its slope in each weight is that patient's influence.
mean_events <- function(a, weight, t) {
  ends <- a[!a$admitted, ]
  alive <- survfit(Surv(months, status == "died") ~ 1, ends, weights = weight)
  before <- stepfun(alive$time, c(1, alive$surv), right = TRUE)
  events <- a[a$admitted & a$months <= t, ]
  at_risk <- sapply(events$months, function(u) sum(weight[ends$months >= u]))
  sum(weight[match(events$id, ends$id)] * before(events$months) / at_risk)
}
difference <- function(t) {
  arms <- sapply(split(d, d$active), function(a) {
    n <- sum(!a$admitted)
    slope <- function(step) (mean_events(a, 1 + step, t) - mean_events(a, 1 - step, t)) / 2e-5
    c(mean_events(a, rep(1, n), t), sum(apply(diag(1e-5, n), 1, slope)^2) * n / (n - 1))
  })
  data.frame(name = paste("difference", t), estimate = unname(diff(arms[1, ])), se = sqrt(sum(arms[2, ])))
}

rows <- rbind(
  ratio("plain", "active"), ratio("adjusted", c("active", "age", "strata(region)")),
  ratio("North", by_region), ratio("South", by_region, 2), difference(12), difference(24)
)
write.csv(rows, "reference.csv", row.names = FALSE)
