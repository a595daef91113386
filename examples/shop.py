"""Made-up request handlers, as an input for treemine."""


def price(store, key):
    product = store.products.get(key)
    if product is None:
        raise KeyError(key)
    return product.price


def cancel(store, key):
    order = store.orders.get(key)
    if order is None:
        raise KeyError(key)
    order.state = "cancelled"


def address(store, key):
    customer = store.customers.get(key)
    if customer is None:
        raise KeyError(key)
    return customer.street, customer.city


def total(store, key):
    basket = store.baskets.get(key)
    if basket is None:
        raise KeyError(key)
    return sum(basket.prices)


def refund(store, key):
    payment = store.payments.get(key)
    if payment is None:
        raise KeyError(key)
    store.bank.send(payment)
